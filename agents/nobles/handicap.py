"""The skill at which a player wins as often as wanted, or the change of sheets that allows it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...rules.keys import Number
from ...rules.position import A, B
from ...sheets.style_files import Style
from ...solver.progress import Progress, Tapering, split
from .people import KINDS
from .prospects import Prospects

# A chance this near to the one wanted will do.
NEAR = 0.01
# A number on a sheet is raised by at most this, or by three times itself if that is more.
_MOST_RAISE = 60
# About how many skills are tried, and how many changes to the sheets. They only pace the report of progress.
_USUAL_SKILLS, _USUAL_CHANGES = 5, 12


class Change(NamedTuple):
    """A change to one number on one side's sheet.

    Attributes:
        side: Whose sheet it is.
        key: The sheet's key, such as "hp" or "dice".
        was: The number now.
        to: The number afterwards.
        reach: The player's least and greatest chance of winning afterwards.
    """

    side: int
    key: str
    was: int
    to: int
    reach: tuple[float, float]

    @property
    def size(self) -> int:
        """By how much the number changes."""
        return abs(self.to - self.was)


@dataclass(frozen=True)
class Handicap:
    """How near a noble can come to giving a player some chance of winning.

    Attributes:
        skill: The skill that comes nearest.
        wins: The player's chance at that skill.
        reach: The player's least and greatest chance, at skills 100 and 0.
        reached: Whether the chance that was wanted is within reach.
        change: If not, the smallest change that brings it within reach, or failing that nearest. It is None
            if no change to a sheet is enough.
    """

    skill: int
    wins: float
    reach: tuple[float, float]
    reached: bool
    change: Change | None


class _Lever(NamedTuple):
    """A number on a sheet, which may be moved up (`step` 1) or down (-1) by as much as `room`."""

    side: int
    key: str
    value: int
    step: int
    room: int


def read_player(kind: object) -> str:
    """The key of one of `KINDS`, which a user typed by that or by its name. InputError for any other."""
    keys = {each.name: key for key, each in KINDS.items()} | {key: key for key in KINDS}
    with located("player"):
        return keys[fields.one_of(*keys)(kind)]


def read_share(value: object) -> float:
    """A chance from 0 to 1, typed as 70%, 0.7 or 70. Raises InputError if it is none."""
    fault = InputError(f"{shown(value)} is not a chance. Give one from 0% to 100%, such as 70%.")
    try:
        number = fields.number(0, 100)(value)
    except InputError:
        raise fault from None
    if number <= 1:
        return number
    # A percentage has been divided by 100 already, so this one was over 100%.
    if "%" in str(value):
        raise fault
    return number / 100


def reach_of(prospects: Prospects, kind: str) -> tuple[float, float]:
    """The chances of this kind of player at the two ends of the dial, the lesser first."""
    low, high = sorted(prospects.wins(kind, skill) for skill in (100, 0))
    return low, high


def find_handicap(
    duel: Duel, style: Style, wanted: float, kind: str = "casual", progress: Progress | None = None
) -> Handicap:
    """Find the noble's skill at which the player, as A, wins with the chance `wanted`.

    `kind` is one of `KINDS`, or InputError is raised. The other arguments are those of `Prospects`.
    """
    kind = read_player(kind)
    # Usually a skill will do, and then no sheet is changed.
    finding, changing = split(progress, [3, 1])
    prospects = Prospects(duel, style, finding, _USUAL_SKILLS)
    wins = partial(prospects.wins, kind)
    low, high = reach_of(prospects, kind)
    tried = _skills_around(wins, wanted) if low < wanted < high else [0, 100]
    skill = min(tried, key=lambda each: round(abs(wins(each) - wanted), 9))
    reached = low - NEAR <= wanted <= high + NEAR
    change = None
    if not reached:
        changes = Tapering(changing, _USUAL_CHANGES)

        def reach_in(changed: Duel) -> tuple[float, float]:
            return reach_of(Prospects(changed, style, changes.next_part(), skills=2), kind)

        change = _smallest_change(duel, reach_in, wanted, helping=wanted > high)
    return Handicap(skill, wins(skill), (low, high), reached, change)


def _skills_around(wins: Callable[[int], float], wanted: float) -> list[int]:
    """The skills that are tried in closing in on a chance that lies between those of skills 0 and 100."""
    low, high = 0, 100
    tried = [low, high]
    while high - low > 1:
        # Every third step is a bisection, as false position alone is slow on a curve with a knee.
        bisects = len(tried) % 3 == 1
        share = 0.5 if bisects else (wanted - wins(low)) / (wins(high) - wins(low))
        skill = min(max(round(low + share * (high - low)), low + 1), high - 1)
        tried.append(skill)
        if (wins(skill) > wanted) == (wins(low) > wanted):
            low = skill
        else:
            high = skill
    return tried


def _smallest_change(
    duel: Duel, reach_in: Callable[[Duel], tuple[float, float]], wanted: float, helping: bool
) -> Change | None:
    """`helping` is whether the player needs a better chance than any skill gives."""

    @cache
    def changed(lever: _Lever, size: int) -> Change:
        to = lever.value + lever.step * size
        reach = reach_in(duel.with_stats(lever.side, **{lever.key: to}))
        return Change(lever.side, lever.key, lever.value, to, reach)

    def is_enough(lever: _Lever, size: int) -> bool:
        low, high = changed(lever, size).reach
        return high >= wanted - NEAR if helping else low <= wanted + NEAR

    def shortfall(change: Change) -> float:
        return max(change.reach[0] - wanted, wanted - change.reach[1], NEAR)

    found: list[Change] = []
    for lever in _levers(duel, helping):
        # Once a change will do, no larger one of another lever need be solved.
        most = min([lever.room, *(change.size for change in found if shortfall(change) <= NEAR)])
        if size := _least(partial(is_enough, lever), most):
            # The least that is enough may overshoot, and then one less may come nearer.
            found += [changed(lever, each) for each in {size, max(size - 1, 1)}]
    return min(found, key=lambda change: (shortfall(change), change.size), default=None)


def _levers(duel: Duel, helping: bool) -> Iterator[_Lever]:
    """The numbers that may be changed, each of which is taken to favour its side when it is higher."""
    weaker, stronger = (A, B) if helping else (B, A)
    # Lowering comes first, since smaller duels solve sooner.
    for side, step in ((stronger, -1), (weaker, 1)):
        for name, key in duel.Stats.declared.items():
            if not isinstance(key, Number) or not key.limits or not _may_change(duel, key):
                continue
            value = getattr(duel.stats[side], name)
            if step > 0:
                room = min(key.limits[-1] - value, max(3 * value, _MOST_RAISE))
            else:
                least = duel.meter.out_at[side] + 1 if name == duel.meter.field else key.limits[0]
                room = value - least
            yield _Lever(side, name, value, step, room)


def _may_change(duel: Duel, key: Number) -> bool:
    """Whether a number is the life that the duel counts, or is the duel's own addition to a character.

    A key that must be given, such as AC, belongs to the character in the rest of the campaign too. One that
    must stay below another, such as where a duelist yields, is a threshold and not a strength.
    """
    if key.name == duel.meter.field:
        return duel.meter.is_on_sheet
    return not key.is_required and key.below is None


def _least(is_enough: Callable[[int], bool], most: int) -> int | None:
    """The least size from 1 to `most` that is enough. Small ones are tried first, as they are quicker."""
    too_small, size = 0, min(1, most)
    while size > too_small and not is_enough(size):
        too_small, size = size, min(2 * size, most)
    if size <= too_small:
        return None
    while size - too_small > 1:
        middle = (too_small + size) // 2
        if is_enough(middle):
            size = middle
        else:
            too_small = middle
    # The odds can zigzag, since half of an odd number of hit points is rounded. So look past the last miss.
    while size > 2 and is_enough(size - 2):
        size -= 3 if size > 3 and is_enough(size - 3) else 2
    return size
