"""The exact odds of a round, in one form for every game. This is all that the solver sees of a duel.

A position is split in two. Each side has a **life**, which is what it can still lose. A **phase** is whatever
else carries over from round to round, such as who holds the guess or which cards are down.

A round then goes like this. Within its phase, chance picks a **stage**, such as Flurry's lead. Both sides
choose. An **outcome** follows, which is the blows of up to two exchanges, and the next phase. The duel stops
after any exchange that leaves a life at 0. A **state** is a pair of lives with a stage.
"""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from .dice import Dice
from .errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

MAX_CHOICES = 64
MAX_PHASES = 2000


class Assumption(Enum):
    """What must be true of a game for its odds to have this form."""

    LIVES_ONLY_FALL = "lives never rise"
    ODDS_IGNORE_LIVES = "what happens in a round does not depend on the lives"
    INDEPENDENT_DAMAGE = "damage is dealt as it is rolled, once, and a side's blows are all alike"
    TWO_EXCHANGES = "a round has two exchanges at most"
    PLAIN_ENDINGS = "a duel with lives ends only when one runs out, and every duel scores 1, 1/2 or 0"
    FEW_CHOICES = f"a side has {MAX_CHOICES} choices at most"
    FEW_PHASES = f"the lives aside, a round can begin in {MAX_PHASES:,} positions at most"
    PLAIN_GUESS = "where there is a guess, any of the same moves may come first and second"


class AssumptionError(InputError):
    """A game cannot be solved, because it breaks `assumption`."""

    def __init__(self, assumption: Assumption | str) -> None:
        # `located` makes the error again from its message.
        if isinstance(assumption, Assumption):
            assumption = f"the solver assumes that {assumption.value}, and this game breaks that."
        super().__init__(assumption)


@dataclass(frozen=True, eq=False)
class Odds:
    """The odds of every round of one duel. The words in brackets are the axes of each array.

    Attributes:
        life: Each side's life at the start.
        moves: How many moves can open a choice. With the guess, a choice opens with `choice // moves`.
        phase: [stage] The phase that a stage belongs to, in rising order. The duel starts in phase 0.
        chance: [stage] The chance of a stage within its phase.
        guesser: [stage] The side that holds the guess, or NOBODY.
        legal: [side, stage, choice] Whether a side may make a choice.
        table: [stage] The number of the table of transitions that a stage uses. Stages may share one.
        transitions: [transition, 4] A table, A's choice, B's choice, and an outcome that can follow them.
        transition_chance: [transition] The chance of that outcome.
        blows: [outcome, side, exchange] How many blows a side has taken in the round, after each exchange.
        struck: [outcome, side] Whether the round counts as a hit on that side, for those who remember it.
        next_phase: [outcome] The phase of the next round.
        blow_dice: For each side, what one of its blows takes from the other's life.
        damage: For each side, [blows, amount] the chance that so many blows take so much of its life. The
            last amount stands for all of its life.
    """

    life: tuple[int, int]
    moves: int
    phase: Ints
    chance: Floats
    guesser: Ints
    legal: Bools
    table: Ints
    transitions: Ints
    transition_chance: Floats
    blows: Ints
    struck: Bools
    next_phase: Ints
    blow_dice: tuple[Dice, Dice]
    damage: tuple[Floats, Floats]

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


def sums_at(places: Ints, weights: Floats, size: int = 0) -> Floats:
    """For each place from 0 up, the sum of the weights that are at it. There are at least `size` places."""
    return np.bincount(places, weights, size).astype(np.float64, copy=False)


def damage_tables(
    blow_dice: tuple[Dice, Dice], life: tuple[int, int], most_blows: int
) -> tuple[Floats, Floats]:
    """`Odds.damage`, for rounds in which a side takes up to `most_blows`."""
    by_a, by_b = blow_dice
    return (
        repeated_blows(by_b.damage_odds(life[0]), max(most_blows, 1)),
        repeated_blows(by_a.damage_odds(life[1]), max(most_blows, 1)),
    )


def repeated_blows(one_blow: Floats, most_blows: int) -> Floats:
    """[blows, amount] The odds of up to so many blows in all. The last amount stands for all above it."""
    amounts = len(one_blow)
    rows = np.zeros((most_blows + 1, amounts))
    rows[0, 0] = 1
    for blows in range(1, most_blows + 1):
        total = np.convolve(rows[blows - 1], one_blow)
        rows[blows] = total[:amounts]
        rows[blows, -1] += total[amounts:].sum()
    return rows
