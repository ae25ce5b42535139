"""The skill at which a player wins as often as wanted, or the change of sheets that allows it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ...games.flurry.keys import MAX_DICE as MAX_FLURRY_DICE
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...rules.position import A, B
from ...rules.sheet import MAX_HP
from ...sheets.style_files import Style
from ...solver.equilibrium import Progress
from ..grading.matchup import meet
from .dial import Dial
from .habits import Habits
from .people import KINDS, Person

NEAR = 0.01
"""A chance this near to the one wanted will do."""
_MOST_CHANGE = 60
"""Hit points are changed by at most this, or by three times their number."""


class Change(NamedTuple):
    side: int
    key: str
    """Either "hp" or "dice"."""
    was: int
    to: int
    reach: tuple[float, float]
    """The player's least and greatest chance of winning afterwards."""


@dataclass(frozen=True)
class Handicap:
    skill: int
    """The nearest to what was wanted."""
    wins: float
    """The player's chance at that skill."""
    reach: tuple[float, float]
    reached: bool
    change: Change | None
    """If the chance is out of reach, the smallest change that brings it within, or failing that nearest."""


def read_player(kind: object) -> str:
    with located("player"):
        return fields.one_of(*KINDS)(kind)


def read_share(value: object) -> float:
    """70%, 0.7 or 70."""
    try:
        share = fields.number(0, 100)(value)
    except InputError:
        share = 100.1
    if share > 100 or (share > 1 and "%" in str(value)):
        raise InputError(f"{shown(value)} is not a chance. Give one from 0% to 100%, such as 70%.")
    return share / 100 if share > 1 else share


class Prospects:
    """A player's exact chance of beating the noble at each skill. The player is A."""

    def __init__(self, duel: Duel, style: Style, kind: str, progress: Progress | None = None) -> None:
        self.dial = Dial(Habits(style, duel, B), progress=progress)
        self._person = Person(read_player(kind), self.dial.habits)
        self.wins = cache(self._wins)

    def _wins(self, skill: int) -> float:
        return meet(self._person, self.dial.player(skill, "noble", quietly=True)).win

    @property
    def reach(self) -> tuple[float, float]:
        low, high = sorted((self.wins(100), self.wins(0)))
        return low, high


def find_handicap(
    duel: Duel, style: Style, wanted: float, kind: str = "casual", progress: Progress | None = None
) -> Handicap:
    odds = Prospects(duel, style, kind, progress)
    low, high = odds.reach
    tried = [0, 100]
    if low < wanted < high:
        ends = [0, 100]
        while ends[1] - ends[0] > 1:
            first, last = map(odds.wins, ends)
            # False position, and now and then a halving, so that a curve with a knee is no slower than that.
            share = (wanted - first) / (last - first) if len(tried) % 3 != 1 else 0.5
            tried.append(min(max(round(ends[0] + share * (ends[1] - ends[0])), ends[0] + 1), ends[1] - 1))
            ends[(odds.wins(tried[-1]) > wanted) != (first > wanted)] = tried[-1]
    skill = min(tried, key=lambda each: round(abs(odds.wins(each) - wanted), 9))
    reached = low - NEAR <= wanted <= high + NEAR
    change = None if reached else _smallest_change(duel, style, wanted, kind, wanted > high, progress)
    return Handicap(skill, odds.wins(skill), (low, high), reached, change)


def _smallest_change(
    duel: Duel, style: Style, wanted: float, kind: str, helping: bool, progress: Progress | None
) -> Change | None:
    def shortfall(change: Change) -> float:
        return max(change.reach[0] - wanted, wanted - change.reach[1], NEAR)

    found: list[Change] = []
    for side, key, was, step, most in _levers(duel, helping):

        @cache
        def changed(size: int, side: int = side, key: str = key, was: int = was, step: int = step) -> Change:
            other = duel.with_stats(side, **{key: was + step * size})
            return Change(side, key, was, was + step * size, Prospects(other, style, kind, progress).reach)

        def is_enough(size: int, changed: Callable[[int], Change] = changed) -> bool:
            low, high = changed(size).reach
            return high >= wanted - NEAR if helping else low <= wanted + NEAR

        # Once a change will do, no larger one of another field need be solved.
        done = [abs(change.to - change.was) for change in found if shortfall(change) <= NEAR]
        if size := _least(is_enough, min([most, *done])):
            found += [changed(each) for each in {size, max(size - 1, 1)}]
    return min(found, key=lambda change: (shortfall(change), abs(change.to - change.was)), default=None)


def _levers(duel: Duel, helping: bool) -> Iterator[tuple[int, str, int, int, int]]:
    """Each side's field, its value, the direction in which to change it, and how far it can go."""
    for side, step in ((B, -1), (A, 1)) if helping else ((A, -1), (B, 1)):  # smaller duels solve sooner
        if duel.meter.unit == "hp":
            hp, least = duel.meter.full[side], duel.sheets[side].yield_at + 1
            room = min(MAX_HP - hp, max(3 * hp, _MOST_CHANGE)) if step > 0 else hp - least
            yield side, "hp", hp, step, room
        if duel.variant == "flurry":
            dice = duel.sheets[side].dice
            yield side, "dice", dice, step, MAX_FLURRY_DICE - dice if step > 0 else dice - 1


def _least(is_enough: Callable[[int], bool], most: int) -> int | None:
    """The least size from 1 to `most` that is enough. Small ones are tried first, as they are quicker."""
    short, size = 0, min(1, most)
    while size > short and not is_enough(size):
        short, size = size, min(2 * size, most)
    if size <= short:
        return None
    while size - short > 1:
        middle = (short + size) // 2
        short, size = (short, middle) if is_enough(middle) else (middle, size)
    # The odds can zigzag, since half of an odd number of hit points is rounded.
    while size > 2 and is_enough(size - 2):
        size -= 3 if size > 3 and is_enough(size - 3) else 2
    return size
