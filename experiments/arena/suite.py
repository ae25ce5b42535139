"""A frozen suite of matchups, and one score for an agent on it. A released version never changes."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ...agents.specs import AgentSource, make_agent
from ...rules.duel import Duel
from ...rules.errors import located
from ...rules.position import SIDES
from ...sheets.records import read_duel_record
from ...solver.solution import solve
from ..quiet import agents_quiet
from .floors import find_floor
from .sampling import Sampler

VERSION = 1
KINDS = ("mixed", "pure", "lopsided", "guess-heavy", "stalling")
DUELS = 40
"""Rolled in each seat of each matchup, for an agent that cannot be graded exactly."""


class Case(NamedTuple):
    name: str
    kind: str
    duel: Duel


class Mark(NamedTuple):
    name: str
    kind: str
    variant: str
    exploitability: tuple[float, float]
    """In points, as A and as B. If not `exact`, what one hard opponent took: the truth is no less."""
    errors: tuple[float, float]
    exact: bool


def cases() -> list[Case]:
    text = (Path(__file__).parent / f"suite-{VERSION}.json").read_text(encoding="utf-8")
    return [Case(case["name"], case["kind"], read_duel_record(case)) for case in json.loads(text)]


def mark(agent: AgentSource, case: Case) -> Mark:
    solution = solve(case.duel)
    with located(f"matchup {case.name}"), agents_quiet():
        # Each seat of each matchup has dice of its own, so that the errors are independent.
        a, b = (
            find_floor(make_agent(agent, case.duel, seat), Sampler(solution, DUELS, 1, f"{case.name} {seat}"))
            for seat in SIDES
        )
    lost = 100 * max(a.value - a.score, 0), 100 * max(b.value - b.score, 0)
    errors = 100 * a.error, 100 * b.error
    return Mark(case.name, case.kind, case.duel.variant, lost, errors, a.exact and b.exact)


def suite_score(marks: Sequence[Mark]) -> float:
    """The mean exploitability, in points. 0 is perfect."""
    return fmean(lost for each in marks for lost in each.exploitability)


def suite_error(marks: Sequence[Mark]) -> float:
    return math.hypot(*(error for each in marks for error in each.errors)) / (2 * len(marks))


def scores_by(field: str, marks: Sequence[Mark]) -> dict[str, float]:
    """For each `variant`, or each `kind`."""
    groups = dict.fromkeys(getattr(each, field) for each in marks)
    return {group: suite_score([m for m in marks if getattr(m, field) == group]) for group in groups}
