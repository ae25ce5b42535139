"""The exact odds of a round or bout, in one form for both games. This is all that the solver sees.

A duelist's **life** is the hit points that they can still lose. A **phase** is what else carries over
from round to round: who holds the guess, or which cards are down. In each phase, chance picks a
**stage** (in Flurry, the lead), both choose, and an **outcome** follows: up to two exchanges of blows,
and the next phase. The duel stops after an exchange that leaves a life at 0.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

NOBODY = -1


@dataclass(frozen=True, eq=False)
class Odds:
    life: tuple[int, int]
    """Each side's life at the start."""
    moves: int
    """How many moves a guess may name. A script's first move is `script // moves`."""
    phase: Ints
    """[stage] Its phase, in rising order."""
    chance: Floats
    """[stage] Its chance within its phase."""
    guesser: Ints
    """[stage] The side that holds the guess, or NOBODY."""
    legal: Bools
    """[side, stage, choice]"""
    table: Ints
    """[stage] The table of transitions that it uses; stages may share one."""
    transitions: Ints
    """[n, 4] A table, A's choice, B's choice, and an outcome that can follow."""
    transition_chance: Floats
    """[n]"""
    blows: Ints
    """[outcome, side, exchange] The row of `damage` that the side has taken in all, after that exchange."""
    next_phase: Ints
    """[outcome]"""
    damage: tuple[Floats, Floats]
    """For each side, [row, amount] The chance of losing that much life. Row 0 is no blow, and a
    second exchange that raises the row by n deals what row n does."""

    @property
    def choices(self) -> int:
        return self.legal.shape[2]

    @property
    def stages(self) -> int:
        return len(self.phase)

    @property
    def phases(self) -> int:
        return int(self.phase[-1]) + 1

    @property
    def states(self) -> int:
        return self.life[0] * self.life[1] * self.stages


def sums_at(places: Ints, weights: Floats, size: int = 0) -> Floats:
    """[place] The sum of the weights that are at it."""
    return np.bincount(places, weights, size).astype(np.float64, copy=False)


def repeated_blows(one: Floats, times: int) -> Floats:
    """[n, amount] The odds of n blows in all, for n up to `times`; the last amount stands for all above."""
    rows = np.zeros((times + 1, len(one)))
    rows[0, 0] = 1
    for n in range(1, times + 1):
        total = np.convolve(rows[n - 1], one)
        rows[n] = total[: len(one)]
        rows[n, -1] += total[len(one) :].sum()
    return rows
