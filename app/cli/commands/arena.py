"""`touche arena` and `touche suite`: agents against each other, and against fixed matchups."""

import sys
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from ....rules.errors import InputError
from ..console import print_json, say, warn
from ..options import AGENTS, AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Variant, duel_from
from ..progress import progress_shown

Agents = Annotated[
    list[str] | None,
    typer.Option(
        "--agent", metavar="AGENT", help=f"Repeat it for each. By default, the bundled ones. {AGENTS}"
    ),
]


def arena(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    agents: Agents = None,
    duels: Annotated[
        int,
        typer.Option(metavar="N", min=2, max=10**7, help="How many to roll for a pair that must be sampled."),
    ] = 200,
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
    from ....experiments.arena.entrants import bundled_agents
    from ....experiments.arena.tournament import hold_tournament
    from ....sheets.plots import check_plot_path
    from ..reports.arena import plot_survival, print_tournament, tournament_json

    duel = duel_from(variant, a, b, rules, rule, hp)
    if plot:
        check_plot_path(plot)
    # Whatever a user's agent prints must not spoil the report.
    with redirect_stdout(sys.stderr), progress_shown("Playing") as progress:
        held = hold_tournament(
            duel, agents or bundled_agents(), duels=duels, series=series, seed=seed, progress=progress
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
        str | None, typer.Argument(metavar="VARIANT", help="Only this game; by default, all that it covers.")
    ] = None,
    agents: Agents = None,
    as_json: AsJson = False,
) -> None:
    """Score agents on a frozen suite of matchups: the mean exploitability, in points."""
    from ....agents.specs import read_agent
    from ....experiments.arena.entrants import bundled_agents
    from ....experiments.arena.suite import VERSION, cases, take_suite
    from ....games import find_game
    from ..reports.suite import failure, print_suite, skip_warnings, suite_json

    chosen = [case for case in cases() if variant is None or case.duel.variant == find_game(variant).variant]
    agents = agents or bundled_agents()
    for agent in agents:
        read_agent(agent)  # A typo is refused before the long work.
    with redirect_stdout(sys.stderr), progress_shown("Grading") as progress:
        done, total = count(1), len(agents) * len(chosen)
        progress(0, total)
        results = [take_suite(agent, chosen, lambda: progress(next(done), total)) for agent in agents]
    played = [result for result in results if result.marks]
    if not played:
        preface = "every agent failed. The first: " if len(agents) > 1 else ""
        raise InputError(preface + failure(results[0]))
    for result in results:
        for line in skip_warnings(result):
            warn(line)
    if as_json:
        print_json({"suite": VERSION, "agents": suite_json(results)})
        return
    say(f"Suite {VERSION}, {len(chosen)} matchups, both seats. Exploitability in points: 0 is perfect.")
    print_suite(played, games=list(dict.fromkeys(case.duel.variant for case in chosen)))
