"""`touche arena` and `touche suite`: agents against each other, and against fixed matchups."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from ...rules.errors import InputError
from ..console import print_json, print_table, say, warn
from ..options import AGENTS, AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Variant, duel_from
from ..progress import progress_shown

Agents = Annotated[
    list[str] | None,
    typer.Option(
        "--agent", metavar="AGENT", help=f"Repeat it for each. By default, the bundled ones. {AGENTS}"
    ),
]


def _bundled() -> list[str]:
    from ...sheets.sources import named_files
    from ...sheets.style_files import BUNDLED_STYLES

    nobles = [f"noble:style={style}" for style in named_files(BUNDLED_STYLES) if style != "random"]
    return ["nash", "reader", "ppo", "ppo:model=rl", *nobles, "random"]


@contextmanager
def _dials_quiet() -> Iterator[None]:
    """The suite is meant to have cases where a dial jumps or has no room."""
    logger = logging.getLogger("touche.agents.dial")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def arena(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    agents: Agents = None,
    duels: Annotated[
        int,
        typer.Option(metavar="N", min=2, max=10**7, help="How many to roll for a pair that must be sampled."),
    ] = 500,
    series: Annotated[
        int, typer.Option(metavar="N", help="An agent that learns keeps its memory for so many duels.")
    ] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="For those rolls.")] = 0,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw which agents survive.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other in both seats, and rank them."""
    from ...experiments.arena.tournament import hold_tournament
    from ...sheets.plots import check_plot_path
    from ..arena_report import plot_survival, print_tournament, tournament_json

    duel = duel_from(variant, a, b, rules, rule, hp)
    if plot:
        check_plot_path(plot)
    # Whatever a user's agent prints must not spoil the report.
    with redirect_stdout(sys.stderr), progress_shown("Playing") as progress:
        held = hold_tournament(
            duel, agents or _bundled(), duels=duels, series=series, seed=seed, progress=progress
        )
    for number, failure in held.failures.items():
        warn(f"{held.agents[number]} failed, and is left out: {failure}")
    if plot:
        plot_survival(duel, held, plot)
    if as_json:
        print_json(tournament_json(held))
    else:
        print_tournament(duel, held)


def suite(
    variant: Annotated[
        str | None, typer.Argument(metavar="VARIANT", help="Only flurry or only duelist; by default both.")
    ] = None,
    agents: Agents = None,
    as_json: AsJson = False,
) -> None:
    """Score agents on a frozen suite of matchups: the mean exploitability, in points."""
    from ...agents.specs import read_agent
    from ...experiments.arena.suite import VERSION, cases, marks, suite_score
    from ...sheets.rules_files import read_variant

    chosen = [case for case in cases() if variant is None or case.duel.variant == read_variant(variant)]
    agents, results = agents or _bundled(), list[dict[str, Any]]()
    for agent in agents:
        read_agent(agent)
    with _dials_quiet(), redirect_stdout(sys.stderr), progress_shown("Grading") as progress:
        for done, agent in enumerate(agents, 1):
            try:
                found = list(marks(agent, chosen))
            except InputError as error:
                if len(agents) == 1:
                    raise
                warn(f"{agent} failed, and is left out: {error}")
                results.append({"agent": agent, "score": None, "failure": str(error)})
                continue
            games = {
                game: suite_score([m for m in found if m.variant == game])
                for game in {m.variant: 0 for m in found}
            }
            marked = {
                "exact": all(mark.exact for mark in found),
                "matchups": [mark._asdict() for mark in found],
            }
            results.append({"agent": agent, "score": suite_score(found), "games": games, **marked})
            progress(done, len(agents))
    if as_json:
        print_json({"suite": VERSION, "agents": results})
        return
    scored = [result for result in results if result["score"] is not None]
    say(f"Suite {VERSION}, {len(chosen)} matchups, both seats. Exploitability in points: 0 is perfect.")
    if len(scored) == 1:
        rows = [
            [m["name"], m["kind"], *(f"{lost:.2f}" for lost in m["exploitability"])]
            for m in scored[0]["matchups"]
        ]
        print_table(["Matchup", "Kind", "As A", "As B"], rows, left=2)
        say()
    if scored:
        rows = [
            [
                each["agent"],
                *(
                    f"{'' if each['exact'] else '>='}{s:.2f}"
                    for s in (each["score"], *each["games"].values())
                ),
            ]
            for each in scored
        ]
        print_table(["Agent", "Score", *map(str.title, scored[0]["games"])], rows)
    if not all(each["exact"] for each in scored):
        say(">= marks a bound from sampling, for an agent whose memory is too large to grade exactly.")
