"""`touche suite`: agents' exploitability on a fixed set of matchups."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from ....rules.errors import InputError
from ..console import print_json, say, warn
from ..options import Agents, AsJson
from ..progress import progress_shown


def suite(
    variant: Annotated[
        str | None, typer.Argument(metavar="VARIANT", help="Only this game; by default, all that it covers.")
    ] = None,
    agents: Agents = None,
    version: Annotated[
        int,
        typer.Option("--suite", metavar="1|2", help="2 adds the joust, the conflict and more house rules."),
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Score agents on a frozen suite of matchups: the mean exploitability, in points."""
    from ....agents.specs import read_agent
    from ....experiments.arena.entrants import bundled_agents
    from ....experiments.arena.suite import cases, games_of, take_suite
    from ....solver.progress import split
    from ..reports.suite import print_suite, skip_warnings, suite_json

    matchups = cases(variant, version)
    games = games_of(matchups)
    agents = agents or bundled_agents(games[0] if variant else None)
    # A misspelt agent is refused before the long work.
    for agent in agents:
        read_agent(agent)

    # Whatever a user's agent prints must not spoil the report.
    with redirect_stdout(sys.stderr), progress_shown("Grading") as progress:
        reports = zip(agents, split(progress, [1] * len(agents)), strict=True)
        results = [take_suite(agent, matchups, version, report) for agent, report in reports]
    played = [result for result in results if result.marks]
    if not played:
        preface = "every agent failed. The first: " if len(agents) > 1 else ""
        raise InputError(preface + results[0].failure)
    for result in results:
        for line in skip_warnings(result):
            warn(line)

    if as_json:
        print_json({"suite": version, "agents": suite_json(results)})
        return
    say(f"Suite {version}, {len(matchups)} matchups, both seats. Exploitability in points: 0 is perfect.")
    print_suite(played, games)
