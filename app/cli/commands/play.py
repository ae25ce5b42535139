"""`touche play` and `touche resume`: duel an NPC in the terminal."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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

if TYPE_CHECKING:
    from ....rules.duel import Duel
    from ....solver.progress import Progress

Show = Annotated[bool, typer.Option("--show", help="Show the NPC's skill and the odds.")]

# For each word that `--dice` takes, the sides whose dice are typed in.
_TYPED_SIDES = {"none": (), "a": (A,), "b": (B,), "both": (A, B)}
# Some NPCs need no solve, so a larger duel than this is not held up to see whether it has a mind game.
_MOST_STATES_JUDGED = 100_000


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
    stakes: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the duel is fought for, for the narration.")
    ] = None,
    show: Show = False,
    save: Annotated[bool, typer.Option(help="Keep the duel, to resume and review it.")] = True,
) -> None:
    """Duel an NPC in the terminal. You are A."""
    duel = duel_from(variant, a, b, rules, rule, hp)
    with located("--dice"):
        typed = _TYPED_SIDES[fields.one_of(*_TYPED_SIDES)(dice or "none")]
    if rival and not save:
        raise InputError("--rival: its memory is saved with the duels. Leave out --no-save.")
    called = [Path(given or "").stem for given in (a, b)]
    # The database stays open after the wait, for the duel itself.
    with ExitStack() as stack:
        with progress_shown("Preparing the NPC") as progress:
            from ....play.npc import npc_record
            from ....play.possibilities import can_be_won
            from ....play.service import open_service
            from ....solver.progress import split
            from ..opponent import opponent_named
            from ..terminal_duel import play_in_terminal

            choosing, preparing, judging = split(progress, [0 if player_wins is None else 30, 9, 1])
            opponent = npc_record(opponent_named(duel, npc, skill, style, player_wins, player, choosing))
            notes = [duel.words.heading(), *duel.words.warnings()]
            if not can_be_won(duel):
                say("\n".join([*notes, duel.words.stalemate]))
                return
            service = stack.enter_context(open_service(saving=save))
            sitting = service.start(
                duel,
                opponent,
                seed=seed,
                typed=typed,
                rival=rival,
                stakes=stakes,
                called=called,
                progress=preparing,
            )
            notes += _lack_of_mind_game(duel, judging)
        say("\n".join(notes))
        play_in_terminal(service, sitting, showing=show)


def _lack_of_mind_game(duel: "Duel", progress: "Progress | None") -> list[str]:
    """A line that says so and offers the game's preset, if the duel has no mind game."""
    from ....solver.solution import solve
    from ...remarks import advice_on_flags, notice_before

    if duel.odds.states > _MOST_STATES_JUDGED:
        return []
    notice = notice_before(solve(duel, progress=progress))
    if notice is None:
        return []
    if notice.preset is None:
        return [notice.text]
    return [f"{notice.text} {advice_on_flags(duel, notice.preset, notice.changes)}"]


def resume(number: DuelNumber = None, show: Show = False) -> None:
    """Go on with a saved duel; by default, the latest that is unfinished."""
    with ExitStack() as stack:
        with progress_shown("Preparing the NPC") as progress:
            from ....play.service import open_service
            from ..terminal_duel import play_in_terminal

            service = stack.enter_context(open_service())
            sitting = chosen_duel(service, number, unfinished=True)
            if sitting.npc:
                sitting.npc.prepare(progress)
        say(sitting.duel.words.heading())
        play_in_terminal(service, sitting, showing=show)
