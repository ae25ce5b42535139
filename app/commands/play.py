"""`touche play`: duel an NPC in the terminal."""

import secrets
from typing import Annotated

import typer

from ..options import AGENTS, HitPoints, Rule, Rules, SheetA, SheetB, Variant, duel_from
from ..progress import progress_shown


def play(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    npc: Annotated[str, typer.Option(metavar="AGENT", help=f"Who plays B: {AGENTS}")] = "nash",
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a duel's dice and draws.")] = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
) -> None:
    """Duel an NPC in the terminal. You are A."""
    from ...agents.specs import make_agent
    from ..terminal_duel import run_duel

    duel = duel_from(variant, a, b, rules, rule, hp)
    with progress_shown("Solving") as progress:
        opponent = make_agent(npc, duel, "b", progress=progress)
    run_duel(duel, opponent, secrets.randbelow(10**6) if seed is None else seed)
