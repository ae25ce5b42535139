"""`touche solve`: who wins, and what should each play?"""

from pathlib import Path
from typing import Annotated

import typer

from ....rules.errors import InputError
from ..console import print_json, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Variant, duel_from
from ..position_flags import At, Columns, Guesser, Lead, PositionFlags, Score, Spent, position_from
from ..progress import progress_shown


def solve(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    at: At = None,
    guesser: Guesser = "none",
    score: Score = None,
    spent: Spent = None,
    lead: Lead = None,
    columns: Columns = None,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write both strategies for the whole duel.")
    ] = None,
    stage: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write this position's stage game as .csv or .nfg.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find who wins a duel, and what each should play."""
    duel = duel_from(variant, a, b, rules, rule, hp)
    with progress_shown("Solving") as progress:
        # Everything that can be refused is refused before the long work.
        position = position_from(duel, PositionFlags(at, score, guesser, spent, lead, columns))
        _check_files(policy, stage)

        from ....solver import solution as solver
        from ....solver.progress import split
        from ...remarks import remarks
        from ..reports.solve import print_solution, solution_json

        solving, writing, summing_up = split(progress, [4, 12 if policy else 0, 1 if as_json else 2])
        solution = solver.solve(duel, progress=solving).from_position(position)
        if policy:
            solution.write_policy(policy, progress=writing)
            warn(f"Wrote the policy to {policy}.")
        if stage:
            solution.stage_at(position).write(stage)
            warn(f"Wrote the stage game to {stage}.")
        # The chances take a pass over the whole duel, and are then kept for the text too.
        figures = solution_json(solution, position)
        summing_up(1, 2)
        sentences = [] if as_json else remarks(solution)
    if as_json:
        print_json(figures, duel)
    else:
        print_solution(solution, position, sentences)


def _check_files(policy: Path | None, stage: Path | None) -> None:
    from ....sheets.matrices import matrix_format
    from ....sheets.storage.files import writable

    if policy and policy.suffix.lower() == ".toml":
        raise InputError(f"--policy: {policy} is named like a sheet or rules file. End the name in .csv.")
    if stage:
        matrix_format(stage)
    targets = [writable(path) for path in (policy, stage) if path]
    if len(set(targets)) < len(targets):
        raise InputError(f"{policy}: --policy and --stage both name it. Give two files.")
