"""Every way in which a piece of play can go, with its chance.

The piece is simply run again and again. Each run follows one path through its rolls, and at a roll that no
run has reached before, it takes the first reading and leaves the others as paths for later runs.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any, TypeVar, cast

from .dice import Dice
from .errors import InputError
from .rolling import Faces, Reading, Roller
from .tracing import TracedDamage

Result = TypeVar("Result")
# A reading of a roll, with its chance.
Branch = tuple[Any, float]

# The most sets of faces that one roll may have. Thirty d6 have a third as many.
MAX_FACE_SETS = 10**6


def all_results(act: Callable[[Roller], Result]) -> Iterator[tuple[Result, float]]:
    """What `act(roller)` gives on each path through its rolls, with the chance of that path.

    Damage is not branched on: the roller gives a `TracedDamage` for it.
    """
    paths: list[list[Branch]] = [[]]
    while paths:
        roller = _BranchingRoller(paths.pop(), paths)
        result = act(roller)
        yield result, math.prod(chance for _, chance in roller.path)


class _BranchingRoller(Roller):
    def __init__(self, path: list[Branch], later_paths: list[list[Branch]]) -> None:
        self.path = path
        self._later_paths = later_paths
        self._rolls = 0

    def roll(
        self, side: int, purpose: str, count: int, sides: int, read: Callable[[Faces], Reading] = sum
    ) -> Reading:
        if self._rolls == len(self.path):
            first, *others = readings(count, sides, read)
            self._later_paths.extend([*self.path, other] for other in others)
            self.path.append(first)
        reading, _ = self.path[self._rolls]
        self._rolls += 1
        return reading

    def damage(self, side: int, purpose: str, dice: Dice) -> int:
        return cast(int, TracedDamage(dice))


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
