"""Dice expressions: reading them, adding up their faces, and their exact odds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, shown

MAX_DICE = 100
MAX_SIDES = 1000
MAX_MODIFIER = 100_000
LEAST_DAMAGE = 1

_COMMON_DICE = (4, 6, 8, 10, 12, 20, 100)
_SHORTEST_RANGE = 3
_TERM = re.compile(r"([+-])(?:(\d{0,9})d(\d{1,9}|%)|(\d{1,9}))(?=[+-]|$)")
_MEND = "Write dice such as 1d8+2, d6, 2-12 or 3."


class Damage(NamedTuple):
    """One roll of damage. A die that is subtracted has a negative face."""

    faces: tuple[int, ...]
    modifier: int

    @property
    def total(self) -> int:
        """What it deals, which is never less than 1."""
        return max(LEAST_DAMAGE, sum(self.faces) + self.modifier)


@dataclass(frozen=True)
class Dice:
    """A sum of dice and a modifier. Each group is (count, sides); a negative count subtracts."""

    groups: tuple[tuple[int, int], ...]
    modifier: int = 0

    def __post_init__(self) -> None:
        if sum(abs(count) for count, _ in self.groups) > MAX_DICE:
            raise InputError(f"too many dice. Use at most {MAX_DICE} in an expression.")
        if any(count == 0 or not 1 <= sides <= MAX_SIDES for count, sides in self.groups):
            raise InputError(f"no such dice. Use one or more dice of 1 to {MAX_SIDES:,} sides.")
        if abs(self.modifier) > MAX_MODIFIER:
            raise InputError(f"the modifier is too large. Keep it within {MAX_MODIFIER:,}.")

    def __str__(self) -> str:
        terms = [f"{count:+}d{sides}" for count, sides in self.groups]
        if self.modifier or not terms:
            terms.append(f"{self.modifier:+}")
        return "".join(terms).removeprefix("+")

    @property
    def sides(self) -> tuple[int, ...]:
        """How many sides each of its dice has, in order."""
        return tuple(sides for count, sides in self.groups for _ in range(abs(count)))

    def read(self, faces: Sequence[int]) -> Damage:
        """The damage that these faces come to. They are in the order of `sides`."""
        signs = [1 if count > 0 else -1 for count, _ in self.groups for _ in range(abs(count))]
        return Damage(tuple(sign * face for sign, face in zip(signs, faces, strict=True)), self.modifier)

    def damage_odds(self, most: int) -> NDArray[np.float64]:
        """The chance of each amount of damage from 0 to `most`; the last stands for `most` or more."""
        lowest, chances = _sum_odds(self.groups)
        totals = np.arange(len(chances)) + lowest + self.modifier
        odds = np.zeros(most + 1)
        np.add.at(odds, np.clip(totals, LEAST_DAMAGE, most), chances)
        return odds


ONE_POINT = Dice((), 1)


@lru_cache(maxsize=64)
def _sum_odds(groups: tuple[tuple[int, int], ...]) -> tuple[int, NDArray[np.float64]]:
    """The lowest sum, and the chance of each sum from there up."""
    lowest, chances = 0, np.ones(1)
    for count, sides in groups:
        lowest += count if count > 0 else count * sides
        for _ in range(abs(count)):
            chances = np.convolve(chances, np.full(sides, 1 / sides))
    return lowest, chances


def parse_dice(value: object) -> Dice:
    """Read `1d8+2`, `d8`, `1D8 + 1`, `1d6+1d4`, `3`, `1 point`, or a range such as `2-12` or `1-8+3`."""
    if isinstance(value, Dice):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{shown(value)} is not dice. {_MEND}")
    text = " ".join((value if isinstance(value, str) else shown(value)).lower().split())
    text = re.sub(r" ?(points?|pts?\.?|hp)$", "", re.sub("[−‐‑‒–—]", "-", text))
    text = re.sub(r" ?([+d-]) ?", r"\1", text)
    if span := re.fullmatch(r"(\d{1,9})-(\d{1,9})([+-].*)?", text):
        text = str(_from_range(int(span[1]), int(span[2]))) + (span[3] or "")
    for low, high in re.findall(r"\+(\d{1,9})-(\d{1,9})(?![\dd])", text):
        # "1d8+1-2" has two modifiers, but the end of "1d8+1-6" may well be a range.
        if int(high) - int(low) >= _SHORTEST_RANGE:
            raise InputError(f"in {shown(value)}, {low}-{high} may be a range or a subtraction. {_MEND}")
    if not text.startswith(("+", "-")):
        text = "+" + text
    groups: list[tuple[int, int]] = []
    modifier = start = 0
    while start < len(text):
        term = _TERM.match(text, start)
        if term is None:
            raise InputError(f"{shown(value)} is not dice. {_MEND}")
        sign, count, sides, number = term.groups()
        if number:
            modifier += int(sign + number)
        else:
            groups.append((int(sign + (count or "1")), 100 if sides == "%" else int(sides)))
        start = term.end()
    return Dice(tuple(groups), modifier)


def _from_range(low: int, high: int) -> Dice:
    """The dice that an adventure means by a range: plain dice if any fit, else the fewest with a modifier."""
    if low >= high:
        raise InputError(f"the range {low}-{high} does not rise. {_MEND}")
    fits = [
        (count, sides)
        for sides in _COMMON_DICE
        for count in range(1, min(max(low, 1), MAX_DICE) + 1)
        if count * (sides - 1) == high - low
    ]
    count, sides = min(fits, key=lambda fit: (fit[0] != low, fit[0]), default=(1, high - low + 1))
    return Dice(((count, sides),), low - count)
