"""The exact odds of a round. This is all that the solver sees of a duel.

A position is split in two. Each side has a **life**, which is what it can still lose. A **phase** is whatever
else carries over from round to round, such as who holds the guess or which cards are down. Within its phase,
chance picks a **stage**, such as Flurry's lead, and then both sides choose. A **state** is a pair of lives
with a stage.

`Odds` holds that much, which is all that the floors above the solver may read. What follows the choices comes
in one of two forms: `blows.py` is compact but assumes much, and `graph.py` fits any finite game.
`timed.py` adds a limit on the rounds to the first. `deriving.py` works out either form from a game's own
`play`, by following every path through its rolls (`branching.py`), and `limits.py` says how large it may be.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..dice import Dice
from ..position import Position

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Odds:
    """The states of one duel, and the choices in each. The words in brackets are the axes of each array.

    Attributes:
        life: Each side's life at the start, which is also the most that it can have.
        moves: How many moves a guess can name. The choices that open with each are one run of equal length.
        phase: [stage] The phase that a stage belongs to, in rising order. The duel starts in phase 0.
        chance: [stage] The chance of a stage within its phase.
        guesser: [stage] The side that holds the guess, or NOBODY.
        legal: [side, stage, choice] Whether a side may make a choice.
        blow_dice: For each side, what one of its blows takes from the other's life.
    """

    life: tuple[int, int]
    moves: int
    phase: Ints
    chance: Floats
    guesser: Ints
    legal: Bools
    blow_dice: tuple[Dice, Dice]

    @property
    def choices(self) -> int:
        """How many choices there are, barred ones included."""
        return self.legal.shape[2]

    @property
    def stages(self) -> int:
        """How many stages there are, in all phases together."""
        return len(self.phase)

    @property
    def phases(self) -> int:
        """How many phases there are."""
        return int(self.phase[-1]) + 1

    @property
    def states(self) -> int:
        """How many states there are."""
        return self.life[0] * self.life[1] * self.stages


class Derived(NamedTuple):
    """A duel's odds, with the position of each of their phases and stages. Both lives are 0 in those."""

    odds: Odds
    phases: tuple[Position, ...]
    stages: tuple[Position, ...]


def repeated(odds: Odds, times: int) -> Odds:
    """The states of `odds`, so many `times` over.

    Phase p in copy n becomes the phase `n * phases + p`, and stages are numbered in the same way.
    """
    return Odds(
        life=odds.life,
        moves=odds.moves,
        phase=(np.arange(times)[:, None] * odds.phases + odds.phase).ravel(),
        chance=np.tile(odds.chance, times),
        guesser=np.tile(odds.guesser, times),
        legal=np.tile(odds.legal, (1, times, 1)),
        blow_dice=odds.blow_dice,
    )


def sums_at(places: Ints, weights: Floats, size: int = 0) -> Floats:
    """For each place from 0 up, the sum of the weights that are at it. There are at least `size` places."""
    return np.bincount(places, weights, size).astype(np.float64, copy=False)
