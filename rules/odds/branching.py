"""Every way in which a piece of play can go, with its chance.

The piece is simply run again and again. Each run follows one path through its rolls, and at a roll that no
run has reached before, it takes the first reading and leaves the others as paths for later runs.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any, TypeVar, cast

from ..dice import LEAST_DAMAGE, Dice
from ..errors import InputError
from ..rolling import Faces, Reading, Roller
from .tracing import TracedDamage

Result = TypeVar("Result")
# A reading of a roll, with its chance.
Branch = tuple[Any, float]
Damage = Callable[[int, Dice], Sequence[Branch]]

# The most sets of faces that one roll may have. Thirty d6 have a third as many.
MAX_FACE_SETS = 10**6


def all_results(
    act: Callable[[Roller], Result], damage: Damage | None = None
) -> Iterator[tuple[Result, float]]:
    """What `act(roller)` gives on each path through its rolls, with the chance of that path.

    Args:
        act: The piece of play.
        damage: Gives the branches of a side's roll of damage. Without it, damage is not branched on, and the
            roller gives a `TracedDamage`.
    """
    roller = _BranchingRoller(damage)
    while roller.next_path():
        result = act(roller)
        yield result, roller.chance


class DiceNeeded(BaseException):
    """`NoDice` was asked to roll. It is no fault, so a game's handlers of errors must not catch it."""


class NoDice(Roller):
    """A roller for a first try at a piece of play. Most that have only one path need nothing more."""

    def roll(self, *_: Any, **__: Any) -> Any:
        raise DiceNeeded

    damage = roll


class _BranchingRoller(Roller):
    """It follows one path at a time. `chance` is that of the rolls so far."""

    def __init__(self, damage: Damage | None) -> None:
        self._damage = damage
        self._waiting: list[list[Branch]] = [[]]

    def next_path(self) -> bool:
        """Go back to the first roll, to follow a path that is waiting. Give False if there is none."""
        if not self._waiting:
            return False
        self._path = self._waiting.pop()
        self._rolls = 0
        self.chance = 1.0
        return True

    def roll(
        self, side: int, purpose: str, count: int, sides: int, read: Callable[[Faces], Reading] = sum
    ) -> Reading:
        if self._rolls == len(self._path):
            self._branch(readings(count, sides, read))
        return self._next_reading()

    def damage(self, side: int, purpose: str, dice: Dice) -> int:
        if self._damage is None:
            return cast(int, TracedDamage(dice))
        if self._rolls == len(self._path):
            self._branch(self._damage(side, dice))
        return self._next_reading()

    def _branch(self, branches: Sequence[Branch]) -> None:
        first, *others = branches
        self._waiting += ([*self._path, other] for other in others)
        self._path.append(first)

    def _next_reading(self) -> Any:
        reading, chance = self._path[self._rolls]
        self._rolls += 1
        self.chance *= chance
        return reading


@lru_cache(maxsize=64)
def amounts(dice: Dice) -> tuple[Branch, ...]:
    """Each amount of damage that these dice can deal, with its chance."""
    most = max(sum(dice.sides) + dice.modifier, LEAST_DAMAGE)
    return tuple((amount, chance) for amount, chance in enumerate(dice.damage_odds(most).tolist()) if chance)


@lru_cache(maxsize=256)
def readings(count: int, sides: int, read: Callable[[Faces], Any]) -> tuple[Branch, ...]:
    """Each reading that so many dice of so many sides can have, with its chance.

    Raises:
        InputError: The dice have too many sets of faces to try.
    """
    count = max(count, 0)
    if math.comb(count + sides - 1, count) > MAX_FACE_SETS:
        raise InputError(
            f"a roll of {count}d{sides} has over {MAX_FACE_SETS:,} sets of faces. Roll fewer dice."
        )
    ways: Counter[Any] = Counter()
    for faces in combinations_with_replacement(range(1, sides + 1), count):
        orders = math.factorial(count) // math.prod(map(math.factorial, Counter(faces).values()))
        ways[read(faces)] += orders
    return tuple((reading, number / sides**count) for reading, number in ways.items())
