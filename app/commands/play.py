"""`touche play`: duel an NPC in the terminal."""

import secrets
from typing import Annotated

import typer

from ..options import (
    HitPoints,
    Npc,
    PlayerKind,
    PlayerWins,
    Rule,
    Rules,
    SheetA,
    SheetB,
    Skill,
    StyleName,
    Variant,
    duel_from,
)


def play(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    npc: Npc = "noble",
    skill: Skill = None,
    style: StyleName = None,
    player_wins: PlayerWins = None,
    player: PlayerKind = "casual",
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a duel's dice and draws.")] = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
) -> None:
    """Duel an NPC in the terminal. You are A."""
    from ..opponent import opponent_from
    from ..terminal_duel import run_duel

    duel = duel_from(variant, a, b, rules, rule, hp)
    opponent = opponent_from(duel, npc, skill, style, player_wins, player)
    run_duel(duel, opponent, secrets.randbelow(10**6) if seed is None else seed)
