"""`touche advise`: the NPC's choice, for a duel that is run by hand."""

from typing import Annotated

import typer

from ..console import print_json, say
from ..options import (
    AsJson,
    HitPoints,
    Npc,
    Rule,
    Rules,
    SheetA,
    SheetB,
    Skill,
    StyleName,
    Variant,
    duel_from,
)
from ..position_flags import At, Columns, Guesser, Lead, PositionFlags, Score, Spent, position_from
from ..progress import progress_shown


def advise(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    npc: Npc = "noble",
    skill: Skill = None,
    style: StyleName = None,
    at: At = None,
    guesser: Guesser = "none",
    guess: Annotated[
        str | None, typer.Option(metavar="MOVE", help="With --guesser a: the move that the player names.")
    ] = None,
    score: Score = None,
    spent: Spent = None,
    lead: Lead = None,
    columns: Columns = None,
    last: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,HURT",
            help="For the NPC's habits: both choices of the last round, and who was hit or lost it: "
            "a, b, both or none.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat the draw.")] = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    as_json: AsJson = False,
) -> None:
    """Draw the NPC's choice for one position, and show the odds."""
    duel = duel_from(variant, a, b, rules, rule, hp)
    flags = PositionFlags(at, score, guesser, spent, lead, columns)
    with progress_shown("Preparing the NPC") as progress:
        from ....agents.specs import make_agent, with_options
        from ....solver.progress import split
        from ....solver.solution import solve
        from ..reports.advice import advice_json, advice_lines, draw_advice, read_guess, read_last

        position = position_from(duel, flags, needs_dice=True)
        named_move = read_guess(duel, guess, position)
        last_round = read_last(duel, last)
        # Most agents solve the duel themselves, which leaves nothing of the second part.
        preparing, solving = split(progress, [9, 1])
        player = make_agent(with_options(npc, skill=skill, style=style), duel, "b", progress=preparing)
        stage = solve(duel, progress=solving).stage_at(position)
        advice = draw_advice(player, stage, last_round, named_move, seed)
    if as_json:
        print_json(advice_json(advice), duel, seed)
    else:
        say("\n".join(advice_lines(advice)))
