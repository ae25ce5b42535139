"""Frozen suites of matchups, and one score for an agent on each. A released version never changes."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from ...agents.specs import AgentSource, make_agent
from ...games.registry import GameSource, as_typed, find_game
from ...release import RELEASE
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.position import SIDES
from ...rules.text import listed
from ...sheets.plots import PlotPath, plot_bars
from ...sheets.records import read_duel_record
from ...solver.progress import Progress, split
from ...solver.solution import solve
from ..quiet import agents_quiet
from .entrants import name_of
from .floors import find_floor
from .sampling import Sampler

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Each suite has the matchups of the one before, and those of its own file.
VERSIONS = (1, 2)
DEFAULT_VERSION = 1
KINDS = ("mixed", "pure", "lopsided", "guess-heavy", "stalling")
# So many are rolled in each seat of each matchup, for an agent that cannot be graded exactly.
DUELS = 40


class Case(NamedTuple):
    """One matchup of the suite."""

    name: str
    kind: str
    duel: Duel


class Mark(NamedTuple):
    """An agent's result on one matchup.

    Attributes:
        name: The matchup's name.
        kind: Which of KINDS it is.
        variant: Its game.
        exploitability: In points, as A and as B.
        errors: The standard errors of those.
        exact: If not, `exploitability` is what one hard opponent took, and the truth is no less.
    """

    name: str
    kind: str
    variant: str
    exploitability: tuple[float, float]
    errors: tuple[float, float]
    exact: bool


class Skipped(NamedTuple):
    """A matchup that an agent could not play, and why."""

    name: str
    kind: str
    variant: str
    reason: str


class Score(NamedTuple):
    """A mean exploitability in `points`, where 0 is perfect, and its standard `error`.

    If it is not `exact` it is a lower bound, and says nothing of which agent is the better.
    """

    points: float
    error: float
    exact: bool


@dataclass(frozen=True, repr=False)
class SuiteResult:
    """An `agent`'s `marks` on the matchups of one `suite` that it played, and those that were `skipped`."""

    agent: str
    suite: int
    marks: Sequence[Mark]
    skipped: Sequence[Skipped]

    @property
    def overall(self) -> Score | None:
        """Over all the matchups, or None if any was skipped, as a mean of fewer is another measure."""
        return None if self.skipped else _mean(self.marks)

    @property
    def score(self) -> float | None:
        """The mean exploitability in points, where 0 is perfect. It is None if a matchup was skipped."""
        return self.overall.points if self.overall else None

    @property
    def error(self) -> float | None:
        """The standard error of `score`."""
        return self.overall.error if self.overall else None

    @property
    def exact(self) -> bool:
        """Whether every mark was worked out. If not, `score` is a lower bound."""
        return all(each.exact for each in self.marks)

    @property
    def failure(self) -> str:
        """Why there is no score: the first matchup that was skipped. It is empty if none was."""
        return f"matchup {self.skipped[0].name}: {self.skipped[0].reason}" if self.skipped else ""

    @property
    def records(self) -> list[dict[str, Any]]:
        """A flat dict for each seat of each matchup that was played. Exploitability is in points."""
        return [
            {
                "agent": self.agent,
                "matchup": each.name,
                "variant": each.variant,
                "kind": each.kind,
                "seat": seat,
                "exploitability": float(each.exploitability[side]),
                "error": float(each.errors[side]),
                "exact": each.exact,
                "suite": self.suite,
                "release": RELEASE,
            }
            for each in self.marks
            for side, seat in enumerate(SIDES)
        ]

    def plot(self, *, ax: "Axes | None" = None, path: PlotPath = None) -> "Axes":
        """Draw the exploitability in both seats of each matchup, and give the axes.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
            path: A .png, .svg or .pdf file in which to save the figure. InputError if it cannot be written.
        """
        labels = [f"{each.variant}: {each.name}" for each in self.marks]
        series = {
            f"As {seat.upper()}": [each.exploitability[side] for each in self.marks]
            for side, seat in enumerate(SIDES)
        }
        unit = "Exploitability, in points" + ("" if self.exact else " (lower bounds)")
        return plot_bars(f"{self.agent} on suite {self.suite}", labels, series, unit, ax, path)

    def __repr__(self) -> str:
        if self.score is None:
            outcome = f"no score, {len(self.skipped)} skipped"
        else:
            outcome = f"{'' if self.exact else 'at least '}{self.score:.2f} points given away"
        return f"<Suite {self.suite} for {self.agent}: {len(self.marks)} matchups, {outcome}>"

    def scores_by(self, field: str) -> dict[str, Score]:
        """The score for each "variant", or each "kind", of which no matchup was skipped."""
        groups: dict[str, list[Mark]] = {}
        for each in self.marks:
            groups.setdefault(getattr(each, field), []).append(each)
        incomplete = {getattr(each, field) for each in self.skipped}
        return {group: _mean(marks) for group, marks in groups.items() if group not in incomplete}


def cases(variant: GameSource | None = None, version: int = DEFAULT_VERSION) -> list[Case]:
    """A suite's matchups. A key that was added to sheets or rules since has its default, which is off.

    Args:
        variant: The one game whose matchups are wanted. By default, all are.
        version: Which suite.

    Raises:
        InputError: There is no such game or suite, or the suite has no matchup of it.
    """
    if version not in VERSIONS:
        raise InputError(f"there is no suite {version}. Choose {' or '.join(map(str, VERSIONS))}.")
    every = [case for number in VERSIONS if number <= version for case in _added_in(number)]
    if variant is None:
        return every
    game = find_game(variant)
    chosen = [case for case in every if case.duel.variant == game.variant]
    if not chosen:
        later = [number for number in VERSIONS if game.variant in games_of(_added_in(number))]
        hint = f" Or use suite {later[0]}, with --suite {later[0]}." if later else ""
        raise InputError(
            f"suite {version} is frozen, and has no matchup of {game.title}, only of "
            f"{listed(games_of(every))}. To compare agents at it, run touche arena {as_typed(game)}.{hint}"
        )
    return chosen


def _added_in(version: int) -> list[Case]:
    text = (Path(__file__).parent / f"suite-{version}.json").read_text(encoding="utf-8")
    return [Case(case["name"], case["kind"], read_duel_record(case)) for case in json.loads(text)]


def games_of(chosen: Sequence[Case]) -> list[str]:
    """The names of these matchups' games, once each."""
    return list(dict.fromkeys(case.duel.variant for case in chosen))


def mark(agent: AgentSource, case: Case, progress: Progress | None = None) -> Mark:
    """The agent's exploitability in both seats of a matchup. Raises InputError if it cannot play it."""
    seating, grading = (split(half, [1] * len(SIDES)) for half in split(progress, [1, 1]))
    with agents_quiet():
        players = [
            make_agent(agent, case.duel, seat, progress=seating[side]) for side, seat in enumerate(SIDES)
        ]
        solution = solve(case.duel)
        # Each seat of each matchup has dice of its own, so that the errors are independent.
        a, b = (
            find_floor(player, Sampler(solution, DUELS, 1, f"{case.name} {seat}"), grading[player.side])
            for player, seat in zip(players, SIDES, strict=True)
        )
    lost = 100 * max(a.value - a.score, 0), 100 * max(b.value - b.score, 0)
    errors = 100 * a.error, 100 * b.error
    return Mark(case.name, case.kind, case.duel.variant, lost, errors, a.exact and b.exact)


def take_suite(
    agent: AgentSource,
    chosen: Sequence[Case],
    version: int = DEFAULT_VERSION,
    progress: Progress | None = None,
) -> SuiteResult:
    """Mark the `agent` on the `chosen` matchups of the suite `version`, skipping those that it cannot play.

    `progress` is told how far the work has come.
    """
    marks, skipped = [], []
    for case, report in zip(chosen, split(progress, [1] * len(chosen)), strict=True):
        try:
            marks.append(mark(agent, case, report))
        except InputError as error:
            skipped.append(Skipped(case.name, case.kind, case.duel.variant, str(error)))
        report(1, 1)
    return SuiteResult(name_of(agent), version, marks, skipped)


def ranks(results: Sequence[SuiteResult]) -> list[int | None]:
    """Each result's rank, from 1 for the best. Only exact scores on all the matchups have one."""
    scores = [result.overall for result in results]
    # Rounding lets scores tie that differ only by the solver's own error.
    points = [round(score.points, 4) if score and score.exact else None for score in scores]
    ranked = [each for each in points if each is not None]
    return [None if each is None else 1 + sum(other < each for other in ranked) for each in points]


def _mean(marks: Sequence[Mark]) -> Score:
    points = [lost for each in marks for lost in each.exploitability]
    error = math.hypot(*(error for each in marks for error in each.errors)) / len(points)
    return Score(fmean(points), error, all(each.exact for each in marks))
