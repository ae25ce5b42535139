"""A frozen suite of matchups, and one score for an agent on it. A released version never changes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...agents.grading import grade
from ...agents.specs import AgentSource
from ...rules.duel import Duel
from ...rules.position import SIDES
from ...sheets.records import read_duel_record

VERSION = 1
_DUELS = 400


class Case(NamedTuple):
    name: str
    kind: str
    duel: Duel


class Mark(NamedTuple):
    name: str
    kind: str
    variant: str
    exploitability: tuple[float, float]
    """In points, as A and as B. If not `exact`, lower bounds."""
    exact: bool


def cases() -> list[Case]:
    text = (Path(__file__).parent / f"suite-{VERSION}.json").read_text(encoding="utf-8")
    return [Case(case["name"], case["kind"], read_duel_record(case)) for case in json.loads(text)]


def marks(agent: AgentSource, chosen: list[Case]) -> Iterator[Mark]:
    for name, kind, duel in chosen:
        a, b = (grade(agent, duel, seat=seat, duels=_DUELS) for seat in SIDES)
        yield Mark(name, kind, duel.variant, (100 * a.exploitability, 100 * b.exploitability), a.exact)


def suite_score(found: list[Mark]) -> float:
    """The mean exploitability, in points. 0 is perfect."""
    return sum(sum(mark.exploitability) for mark in found) / (2 * len(found))
