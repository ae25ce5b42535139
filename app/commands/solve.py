"""`touche solve`: who wins, and what should each play?"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...rules import fields
from ...rules.errors import InputError, located
from ..console import print_json, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Variant, duel_from, number_pair
from ..progress import progress_shown

if TYPE_CHECKING:
    from ...rules.duelist import Duelist
    from ...rules.flurry import Flurry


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
    duel = duel_from(variant, a, b, rules, rule, hp)
    # Everything that can be refused is refused before the long work.
    where = _position(duel, at, guesser, score, spent, lead)
    _check_files(policy, stage)

    from ...solver import solution as solver
    from ..solve_report import print_solution, solution_json

    with progress_shown("Solving") as progress:
        solution = solver.solve(duel, progress=progress).at(**where)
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


def _position(
    duel: "Duelist | Flurry", at: str | None, guesser: str, score: str | None, spent: str | None, lead: int
) -> dict[str, Any]:
    """The arguments of `Solution.at`. Each is tried alone, so that an error names its flag."""
    from ...rules.flurry import Flurry
    from ...sheets.positions import read_position

    with located("--guesser"):
        guesser = fields.one_of("none", "a", "b")(guesser)
    if isinstance(duel, Flurry):
        if guesser != "none":
            raise InputError("--guesser: nobody guesses in Flurry. Leave it out.")
        if spent and duel.rules.cards != "spent":
            raise InputError("--spent: no card is spent under these rules. Add --rule cards=spent.")
        with located("--lead"):
            fields.whole(min(duel.lead_counts), max(duel.lead_counts))(lead)
            if lead not in duel.lead_counts:
                raise InputError(f"these dice never give a lead of {lead}. Give a nearby one.")
    else:
        for flag, given in (("--score", score), ("--spent", spent), ("--lead", lead)):
            if given:
                raise InputError(f"{flag}: it belongs to Flurry. In the Duelist, use --at and --guesser.")
        if guesser != "none" and duel.rules.guess == "off":
            raise InputError("--guesser: nobody guesses with guess=off. Leave out one or the other.")
    with located("--spent"):
        hands = fields.pair(lambda cards: cards.split("+"))(spent) if spent else ((), ())
        if len(hands[0]) != len(hands[1]) or len(hands[0]) > 2:
            raise InputError("these cards cannot be down at once. Give one for each side, or two for each.")
    where = {"hp": number_pair("--at", at), "score": number_pair("--score", score, 0), "spent": hands}
    for flag, (key, value) in zip(("--at", "--score", "--spent"), where.items(), strict=True):
        try:
            read_position(duel, **{key: value})  # pyright: ignore[reportArgumentType]
        except InputError as error:
            raise InputError(f"{flag}: {str(error).removeprefix(f'{key}: ')}") from None
    return where | {"guesser": guesser}


def _check_files(policy: Path | None, stage: Path | None) -> None:
    from ...sheets.files import writable
    from ...sheets.matrices import matrix_format

    if policy and policy.suffix.lower() == ".toml":
        raise InputError(f"--policy: {policy} is named like a sheet or rules file. End the name in .csv.")
    if stage:
        matrix_format(stage)
    if len(set(targets := [writable(path) for path in (policy, stage) if path])) < len(targets):
        raise InputError(f"{policy}: --policy and --stage both name it. Give two files.")
