"""`touche solve`: who wins, and what should each play?"""

from pathlib import Path
from typing import Annotated

import typer

from ...rules import fields
from ...rules.errors import InputError, located
from ..console import print_json, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Variant, duel_from, number_pair
from ..progress import progress_shown


def solve(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    at: Annotated[
        str | None, typer.Option(metavar="HP_A,HP_B", help="Ask about the duel at these hit points.")
    ] = None,
    guesser: Annotated[str, typer.Option(metavar="a|b", help="The Duelist: who holds the guess.")] = "none",
    score: Annotated[
        str | None, typer.Option(metavar="A,B", help="Flurry: the bouts that each has won so far.")
    ] = None,
    spent: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help="Flurry: each side's spent cards, as in strike+grapple,strike+deflect."
        ),
    ] = None,
    lead: Annotated[
        int, typer.Option(metavar="N", help="Flurry: A's lead in hits, for the costs and for --stage.")
    ] = 0,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write both strategies for the whole duel.")
    ] = None,
    stage: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write this position's stage game as .csv or .nfg.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find who wins a duel, and what each should play."""
    from ...sheets.files import writable
    from ...sheets.matrices import matrix_format
    from ...sheets.positions import read_position

    duel = duel_from(variant, a, b, rules, rule, hp)
    with located("--spent"):
        hands = fields.pair(lambda cards: cards.split("+"))(spent) if spent else ((), ())
    where = {"hp": number_pair("--at", at), "guesser": guesser, "score": number_pair("--score", score)}
    # Everything that can be refused is refused before the long work.
    position = read_position(duel, spent=hands, **where)
    with located("--lead"):
        duel.locate(position._replace(lead=lead))
    if stage:
        matrix_format(stage)
    if len(set(targets := [writable(path) for path in (policy, stage) if path])) < len(targets):
        raise InputError(f"{policy}: --policy and --stage both name it. Give two files.")

    from ...solver import solution as solver
    from ..solve_report import print_solution, solution_json

    with progress_shown("Solving") as progress:
        solution = solver.solve(duel, progress=progress).at(spent=hands, **where)
    if policy:
        with progress_shown("Writing the policy") as progress:
            solution.write_policy(policy, progress=progress)
        warn(f"Wrote the policy to {policy}.")
    if stage:
        solution.stage(lead).write(stage)
        warn(f"Wrote the stage game to {stage}.")
    if as_json:
        print_json(solution_json(solution, lead))
    else:
        print_solution(solution, lead)
