"""The compact form of a duel's odds, which the compiled solver reads, and what it assumes of a game.

After the choices comes an **outcome**, which is the blows of up to two exchanges, and the next phase. The
duel stops after any exchange that leaves a life at 0. Nothing here grows with the lives, so a duel of a
million states takes a few small tables.

The odds may differ between a few **bands** of each life, as when the wounded fight worse. Each pair of bands
then has its own tables. Only a game that works out its own odds can have bands.
"""

from dataclasses import dataclass
from enum import Enum
from itertools import groupby

import numpy as np

from ..dice import Dice
from ..errors import InputError
from . import Bools, Floats, Ints, Odds

FEW_CHOICES = 64
FEW_PHASES = 2000
# The most phases times pairs of choices.
FEW_MEETINGS = 400_000


class Assumption(Enum):
    """What must be true of a game for its odds to have this form."""

    HAS_LIVES = "the game counts hit points, or something like them"
    LIVES_ONLY_FALL = "lives never rise"
    ODDS_IGNORE_LIVES = "what happens in a round does not depend on the lives"
    INDEPENDENT_DAMAGE = "damage is dealt as it is rolled, once, and a side's blows are all alike"
    TWO_EXCHANGES = "a round has two exchanges at most"
    PLAIN_ENDINGS = "a duel ends only when a life runs out, and scores 1, 1/2 or 0"
    FEW_CHOICES = f"a side has {FEW_CHOICES} choices at most"
    FEW_PHASES = "the lives aside, a round can begin in few positions"
    PLAIN_GUESS = "where there is a guess, a choice is any two of the same moves"


class AssumptionError(InputError):
    """A game's odds cannot have the compact form, because it breaks `assumption`."""

    def __init__(self, assumption: Assumption | str) -> None:
        # `located` makes the error again from its message.
        if isinstance(assumption, Assumption):
            assumption = f"the compiled solver assumes that {assumption.value}, and this game breaks that."
        super().__init__(assumption)


@dataclass(frozen=True, eq=False)
class BlowOdds(Odds):
    """The odds of every round of a duel in which lives only fall.

    Attributes:
        table: [stage] The number of the table of transitions that a stage uses. Stages may share one.
        transitions: [transition, 4] A table, A's choice, B's choice, and an outcome that can follow them.
        transition_chance: [transition] The chance of that outcome.
        blows: [outcome, side, exchange] How many blows a side has taken in the round, after each exchange.
        struck: [outcome, side] Whether the round counts as a hit on that side, for those who remember it.
        next_phase: [outcome] The phase of the next round.
        damage: For each side, [blows, amount] the chance that so many blows take so much of its life. The
            last amount stands for all of its life.
        table_shift: For each side, [life] what is added to `table` in a round that it begins with so much
            life. It is None if the odds are the same at all lives.
    """

    table: Ints
    transitions: Ints
    transition_chance: Floats
    blows: Ints
    struck: Bools
    next_phase: Ints
    damage: tuple[Floats, Floats]
    table_shift: tuple[Ints, Ints] | None = None

    @property
    def tables(self) -> int:
        """How many tables of transitions there are, counting any that no lives of this duel use."""
        return int(self.transitions[:, 0].max()) + 1

    @property
    def shifts(self) -> list[int]:
        """All the values of `shift_at`, in rising order."""
        if self.table_shift is None:
            return [0]
        of_a, of_b = (set(each[1:].tolist()) for each in self.table_shift)
        return sorted({a + b for a in of_a for b in of_b})

    def shift_at(self, life_a: int, life_b: int) -> int:
        """What is added to `table` in a round that begins with these lives."""
        if self.table_shift is None:
            return 0
        of_a, of_b = self.table_shift
        return int(of_a[life_a] + of_b[life_b])

    def bands(self, life_a: int) -> list[tuple[int, range]]:
        """B's lives from 1 up, in runs that have the same `shift_at` at this life of A, as (shift, run)."""
        lives = range(1, self.life[1] + 1)
        if self.table_shift is None:
            return [(0, lives)]
        of_a, of_b = self.table_shift
        shifts = (of_a[life_a] + of_b).tolist()
        runs = ((shift, list(run)) for shift, run in groupby(lives, shifts.__getitem__))
        return [(shift, range(run[0], run[-1] + 1)) for shift, run in runs]


def damage_tables(
    blow_dice: tuple[Dice, Dice], life: tuple[int, int], most_blows: int
) -> tuple[Floats, Floats]:
    """`BlowOdds.damage`, for rounds in which a side takes up to `most_blows`."""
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
