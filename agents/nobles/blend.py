"""A style mixed with strong play, position by position."""

import numpy as np
from numpy.typing import NDArray

from ...rules.odds import Floats, Ints
from ...rules.position import B
from ...solver.costs import WORST
from ...solver.jit import kernel
from ...solver.mixes import Mixes, copy_entry, set_entry
from ..player import Player
from .habits import Habits
from .styled import Styled

CARE = 3.0
"""At a weight of w, the style's worst choice in a state is made exp(CARE * w) times rarer than its best."""

Costs = NDArray[np.uint8]


class Blend(Styled):
    """It plays as `strong` does with the chance `weight`, and otherwise in its style.

    With `costs`, the style's dearer mistakes also grow rarer with the weight. When `wary`, it plays only
    as `strong` does while the other side holds the guess, since a guesser may wait there for a mistake.
    """

    def __init__(
        self, name: str, habits: Habits, strong: Player, costs: Costs | None, weight: float, wary: bool
    ) -> None:
        super().__init__(name, habits)
        self._strong, self._costs = strong, costs
        self._weights = np.where(wary & (self.duel.odds.guesser == 1 - self.side), 1.0, weight)
        self._tilt = np.exp(-CARE * weight * np.arange(WORST + 1) / WORST)
        self._plans = np.ascontiguousarray(habits.plans)
        self._shares = self._plans[0, 0].sum(axis=2)

    def row(self, life_a: int) -> Mixes:
        odds, strong = self.duel.odds, self._strong.row(life_a)
        cells = odds.life[B]
        shape = cells, odds.stages, odds.choices
        costs = np.zeros(shape, dtype=np.uint8) if self._costs is None else self._costs[life_a - 1]
        most = cells * int(np.count_nonzero(self._shares)) * odds.choices + len(strong.chance)
        row = Mixes.empty(cells * self.memories * odds.stages, self.memories * most)
        moods = self.habits.moods(life_a)
        _blend_row(self._plans, self._shares, moods, costs, self._tilt, self._weights, strong, row)
        return row.trimmed(copy=False)


@kernel
def _blend_row(
    plans: Floats,
    shares: Floats,
    moods: Ints,
    costs: Costs,
    tilt: Floats,
    weights: Floats,
    strong: Mixes,
    row: Mixes,
) -> None:
    """`shares[stage, branch]` is the chance of the guess that a branch belongs to."""
    _, memories, stages, branches, choices = plans.shape
    state = end = 0
    for cell in range(len(moods)):
        for memory in range(memories):
            for stage in range(stages):
                weight = weights[stage]
                for branch in range(branches):
                    if weight == 1 or shares[stage, branch] == 0:
                        continue
                    first, total = end, 0.0
                    for choice in range(choices):
                        chance = (
                            plans[moods[cell], memory, stage, branch, choice]
                            * tilt[costs[cell, stage, choice]]
                        )
                        set_entry(row, end, branch, choice, chance)
                        total += chance
                        end += chance > 0
                    scale = (1 - weight) * shares[stage, branch] / total
                    for entry in range(first, end):
                        row.chance[entry] *= scale
                if weight > 0:
                    for entry in range(
                        strong.start[cell * stages + stage], strong.start[cell * stages + stage + 1]
                    ):
                        copy_entry(strong, entry, row, end, weight)
                        end += 1
                state += 1
                row.start[state] = end
