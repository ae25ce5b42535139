"""`touche play` and `touche resume`: duel an NPC in the terminal."""

from typing import Annotated

import typer

from ....rules import fields
from ....rules.errors import InputError, located
from ....rules.position import A, B
from ..console import say
from ..options import (
    DuelNumber,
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
from ..progress import progress_shown
from ..saved_duel import chosen_duel

Show = Annotated[bool, typer.Option("--show", help="Show the NPC's skill and the odds.")]

# For each word that `--dice` takes, the sides whose dice are typed in.
_TYPED_SIDES = {"none": (), "a": (A,), "b": (B,), "both": (A, B)}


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
    dice: Annotated[
        str | None, typer.Option(metavar="a|b|both", help="Whose dice are rolled at the table and typed in.")
    ] = None,
    rival: Annotated[
        bool, typer.Option("--rival", help="The noble reads the player, and remembers them between duels.")
    ] = False,
    show: Show = False,
    save: Annotated[bool, typer.Option(help="Keep the duel, to resume and review it.")] = True,
) -> None:
    """Duel an NPC in the terminal. You are A."""
    from ....play.npc import npc_record
    from ....play.possibilities import can_be_won
    from ....play.service import open_service
    from ..opponent import opponent_named
    from ..terminal_duel import TerminalDuel

    duel = duel_from(variant, a, b, rules, rule, hp)
    with located("--dice"):
        typed = _TYPED_SIDES[fields.one_of(*_TYPED_SIDES)(dice or "none")]
    if rival and not save:
        raise InputError("--rival: its memory is saved with the duels. Leave out --no-save.")
    opponent = npc_record(opponent_named(duel, npc, skill, style, player_wins, player))
    notes = [duel.words.heading(), *duel.words.warnings()]
    if not can_be_won(duel):
        say("\n".join([*notes, "This duel would never end: it is a draw."]))
        return
    with open_service(saving=save) as service:
        with progress_shown("Preparing the NPC") as progress:
            sitting = service.start(duel, opponent, seed=seed, typed=typed, rival=rival, progress=progress)
        say("\n".join(notes))
        TerminalDuel(service, sitting, showing=show).run()


def resume(number: DuelNumber = None, show: Show = False) -> None:
    """Go on with a saved duel; by default, the latest that is unfinished."""
    from ....play.service import open_service
    from ..terminal_duel import TerminalDuel

    with open_service() as service:
        sitting = chosen_duel(service, number, unfinished=True)
        if sitting.npc:
            with progress_shown("Preparing the NPC") as progress:
                sitting.npc.prepare(progress)
        say(sitting.duel.words.heading())
        TerminalDuel(service, sitting, showing=show).run()
