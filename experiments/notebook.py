"""The arena, the suite and studies as Python functions. The commands of the same names share their work."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any

from ..agents.specs import AgentSource, read_agent
from ..games.registry import GameSource
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..sheets.loading import load_duel
from ..sheets.rules_files import RulesSource
from ..sheets.sheet_files import SheetSource
from ..solver.progress import Progress
from .arena.entrants import bundled_agents
from .arena.suite import DEFAULT_VERSION, SuiteResult, cases, take_suite
from .arena.tournament import DUELS, Tournament, hold_tournament
from .study.measures import OwnMeasures, check_own_measures
from .study.plan import plan_study
from .study.running import MAX_JOBS, run_points
from .study.table import Study

_log = logging.getLogger(__name__)


def arena(
    agents: Iterable[AgentSource] | Mapping[str, AgentSource] | None,
    variant: GameSource | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    *,
    duels: int = DUELS,
    series: int = 1,
    seed: int = 0,
    progress: Progress | None = None,
) -> Tournament:
    """Play every agent against every other in both seats, find their floors, and rank them.

    An agent that fails is left out, with a warning in the log, and the rest goes on.

    Args:
        agents: A list of names, functions, classes or instances, or a dict that gives each a name of your
            choice. With None, the bundled agents play.
        variant: The game, as `load_duel` takes it, or a loaded duel, which needs none of the next three.
        a: A's sheet, as `load_duel` takes it.
        b: B's sheet.
        rules: The rules.
        duels: How many are rolled for a pair that cannot be scored exactly.
        series: An agent that learns keeps its memory for so many duels.
        seed: Fixes those duels.
        progress: Is called with the work done and the work in all.

    Returns:
        The scores, the floors and the ranking.

    Raises:
        InputError: An argument is wrong, or every agent failed.
    """
    if isinstance(agents, str) or not isinstance(agents, Iterable | None):
        raise InputError(f'agents: {shown(agents)} is no list. Give one first, as in ["nash", "random"].')
    duel = load_duel(variant, a, b, rules)
    entrants = bundled_agents(duel.variant) if agents is None else agents
    tournament = hold_tournament(duel, entrants, duels=duels, series=series, seed=seed, progress=progress)
    for number, failure in tournament.failures.items():
        _log.warning("%s failed, and is left out: %s", tournament.agents[number], failure)
    return tournament


def suite(
    agent: AgentSource,
    variant: GameSource | None = None,
    *,
    suite: int = DEFAULT_VERSION,
    progress: Progress | None = None,
) -> SuiteResult:
    """Score an agent on a frozen suite of matchups: its mean exploitability over both seats, in points.

    Args:
        agent: A name, a function, a class or an instance.
        variant: The one game whose matchups it is to play. By default, it plays them all.
        suite: Which suite: 1, or 2, which adds the joust, the conflict and more house rules.
        progress: Is called with the matchups done and the matchups in all.

    Returns:
        Its score and its marks. If it could not play some matchup, a warning is logged and the score is None.

    Raises:
        InputError: An argument is wrong, or the agent could play no matchup.
    """
    with located("suite"):
        version = fields.whole(1, 10**6)(suite)
    matchups = cases(variant, version)
    if isinstance(agent, str):
        read_agent(agent)
    result = take_suite(agent, matchups, version, progress)
    if not result.marks:
        raise InputError(result.failure)
    if result.skipped:
        _log.warning(
            "%s has no score, as it skipped some matchups. The first, %s", result.agent, result.failure
        )
    return result


def study(
    variant: GameSource | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    *,
    vary: Mapping[str, Any] | None = None,
    measures: OwnMeasures | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Study:
    """Solve a duel at every combination of some settings. The results are held in memory, and not written.

    Args:
        variant: The game, as `load_duel` takes it, or a loaded duel, which needs none of the next three.
        a: A's sheet, as `load_duel` takes it.
        b: B's sheet.
        rules: The rules.
        vary: The values of each rule or sheet key, as in `{"a.bth": range(5, 9), "naturals": [False, True]}`.
        measures: More columns. Each name has a function that takes a point's `Solution`, and gives a number.
        jobs: How many processes to use. By default one for short work, and all cores for long work.
        progress: Is called with the points done and the points in all.

    Returns:
        A record for each point. One that failed has its reason in "error", and a warning is logged.

    Raises:
        InputError: An argument is wrong, or every point failed.
    """
    duel = load_duel(variant, a, b, rules)
    if not isinstance(vary, Mapping | None):
        raise InputError(f'vary: {shown(vary)} is no dict. Write it as {{"a.bth": [5, 6]}}.')
    with located("jobs"):
        jobs = None if jobs is None else fields.whole(1, MAX_JOBS)(jobs)
    plan = plan_study(duel, [(str(key), values) for key, values in (vary or {}).items()])
    measures = {} if measures is None else measures
    with located("measures"):
        check_own_measures(measures, duel, plan.axes)

    rows = []
    with closing(run_points(plan, range(plan.size), plan.size, jobs, None, measures)) as batches:
        for batch in batches:
            rows += batch
            if progress:
                progress(len(rows), plan.size)
    failed = sorted((row["point"], row["error"]) for row in rows if "error" in row)
    if len(failed) == plan.size:
        raise InputError(f"every point failed. The first: {failed[0][1]}")
    if failed:
        _log.warning("%s of %s points failed. The first: %s", len(failed), plan.size, failed[0][1])
    return Study.of(duel, plan, rows)
