"""A frozen suite of matchups, and one score for an agent on it. A released version never changes."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ...agents.specs import AgentSource, make_agent
from ...games.registry import as_typed, find_game
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.position import SIDES
from ...rules.text import listed
from ...sheets.records import read_duel_record
from ...solver.solution import solve
from ..quiet import agents_quiet
from .floors import find_floor
from .sampling import Sampler

VERSION = 1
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


@dataclass(frozen=True)
class Result:
    """An `agent`'s `marks` on the matchups that it played, and those that were `skipped`."""

    agent: str
    marks: Sequence[Mark]
    skipped: Sequence[Skipped]

    @property
    def score(self) -> Score | None:
        """Over all the matchups, or None if any was skipped, as a mean of fewer is another measure."""
        return None if self.skipped else _mean(self.marks)

    def scores_by(self, field: str) -> dict[str, Score]:
        """The score for each "variant", or each "kind", of which no matchup was skipped."""
        groups: dict[str, list[Mark]] = {}
        for each in self.marks:
            groups.setdefault(getattr(each, field), []).append(each)
        incomplete = {getattr(each, field) for each in self.skipped}
        return {group: _mean(marks) for group, marks in groups.items() if group not in incomplete}


def cases(variant: str | None = None) -> list[Case]:
    """The suite's matchups. A key that was added to sheets or rules since has its default, which is off.

    Args:
        variant: The one game whose matchups are wanted. By default, all are.

    Raises:
        InputError: There is no such game, or the suite has no matchup of it.
    """
    text = (Path(__file__).parent / f"suite-{VERSION}.json").read_text(encoding="utf-8")
    every = [Case(case["name"], case["kind"], read_duel_record(case)) for case in json.loads(text)]
    if variant is None:
        return every
    game = find_game(variant)
    chosen = [case for case in every if case.duel.variant == game.variant]
    if not chosen:
        raise InputError(
            f"suite {VERSION} is frozen, and has no matchup of {game.title}, only of "
            f"{listed(games_of(every))}. To compare agents at it, run touche arena {as_typed(game)}."
        )
    return chosen


def games_of(chosen: Sequence[Case]) -> list[str]:
    """The names of these matchups' games, once each."""
    return list(dict.fromkeys(case.duel.variant for case in chosen))


def mark(agent: AgentSource, case: Case) -> Mark:
    """The agent's exploitability in both seats of a matchup. Raises InputError if it cannot play it."""
    with agents_quiet():
        players = [make_agent(agent, case.duel, seat) for seat in SIDES]
        solution = solve(case.duel)
        # Each seat of each matchup has dice of its own, so that the errors are independent.
        a, b = (
            find_floor(player, Sampler(solution, DUELS, 1, f"{case.name} {seat}"))
            for player, seat in zip(players, SIDES, strict=True)
        )
    lost = 100 * max(a.value - a.score, 0), 100 * max(b.value - b.score, 0)
    errors = 100 * a.error, 100 * b.error
    return Mark(case.name, case.kind, case.duel.variant, lost, errors, a.exact and b.exact)


def take_suite(agent: str, chosen: Sequence[Case], after_each: Callable[[], None] | None = None) -> Result:
    """Mark the `agent` on the `chosen` matchups, skipping those that it cannot play.

    `after_each` is called when a matchup is done, to show progress.
    """
    marks, skipped = [], []
    for case in chosen:
        try:
            marks.append(mark(agent, case))
        except InputError as error:
            skipped.append(Skipped(case.name, case.kind, case.duel.variant, str(error)))
        if after_each:
            after_each()
    return Result(agent, marks, skipped)


def ranks(results: Sequence[Result]) -> list[int | None]:
    """Each result's rank, from 1 for the best. Only exact scores on all the matchups have one."""
    scores = [result.score for result in results]
    # Rounding lets scores tie that differ only by the solver's own error.
    points = [round(score.points, 4) if score and score.exact else None for score in scores]
    ranked = [each for each in points if each is not None]
    return [None if each is None else 1 + sum(other < each for other in ranked) for each in points]


def _mean(marks: Sequence[Mark]) -> Score:
    points = [lost for each in marks for lost in each.exploitability]
    error = math.hypot(*(error for each in marks for error in each.errors)) / len(points)
    return Score(fmean(points), error, all(each.exact for each in marks))
