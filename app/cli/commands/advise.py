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
from ..position_flags import At, Guesser, Score, Spent, position_from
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
    lead: Annotated[int | None, typer.Option(metavar="N", help="Flurry: A's hits less B's.")] = None,
    last: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,HURT",
            help="For the NPC's habits: both choices of the last round, and who was hit or lost the bout: "
            "a, b, both or none.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat the draw.")] = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    as_json: AsJson = False,
) -> None:
    """Draw the NPC's script or card for one position, and show the odds."""
    from ....agents.specs import make_agent, with_options
    from ....solver.solution import solve
    from ..reports.advice import advice_json, advice_lines, draw_advice, read_guess, read_last, require_lead

    duel = duel_from(variant, a, b, rules, rule, hp)
    require_lead(duel, lead)
    where = position_from(duel, at, guesser, score, spent, lead or 0)
    named, reveal = read_guess(duel, guess, where["guesser"]), read_last(duel, last)
    with progress_shown("Preparing the NPC") as progress:
        player = make_agent(with_options(npc, skill=skill, style=style), duel, "b", progress=progress)
        solution = solve(duel, progress=progress).at(**where)
    advice = draw_advice(player, solution, lead or 0, reveal, named, seed)
    if as_json:
        print_json(advice_json(advice))
    else:
        say("\n".join(advice_lines(advice)))
