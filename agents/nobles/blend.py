"""A style mixed with strong play, position by position.

At the weight w, a state's mix is

    w * strong + (1 - w) * tilted,    tilted[choice] ~ style[choice] * exp(-CARE * w * cost[choice] / WORST)

where `cost` ranks the state's choices from 0, the best, to WORST. The tilted mix is scaled to add up, on each
branch, to the style's own chance of that branch, so that both answers to a guess keep the same chance.

A row's states are in the order cell (B's life less 1), memory, stage. Strong play has no memory, so its rows
are in the order cell, stage. Each state gets the style's entries and then those of strong play.
"""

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

# At a weight of w, the style's worst choice in a state is made exp(CARE * w) times rarer than its best.
CARE = 3.0

# [life of A - 1, cell, stage, choice] Each choice's cost, as `ranked_costs` gives it.
Costs = NDArray[np.uint8]


class Blend(Styled):
    """It plays as `strong` does with the chance `weight`, and otherwise in its style.

    With `costs`, the style's costlier mistakes also grow rarer with the weight. When `wary`, it plays only
    as `strong` does while the other side holds the guess, since a guesser may wait there for a mistake.
    """

    def __init__(
        self, name: str, habits: Habits, strong: Player, costs: Costs | None, weight: float, wary: bool
    ) -> None:
        super().__init__(name, habits)
        self._strong = strong
        self._costs = costs
        self._weights = np.where(wary & (self.duel.odds.guesser == 1 - self.side), 1.0, weight)
        self._tilt = np.exp(-CARE * weight * np.arange(WORST + 1) / WORST)
        self._plans = np.ascontiguousarray(habits.plans)
        # The chance of a guess depends on neither the mood nor the memory.
        self._shares = self._plans[0, 0].sum(axis=2)

    def row(self, life_a: int) -> Mixes:
        odds, strong = self.duel.odds, self._strong.row(life_a)
        cells = odds.life[B]
        shape = cells, odds.stages, odds.choices
        costs = np.zeros(shape, dtype=np.uint8) if self._costs is None else self._costs[life_a - 1]
        # This is the most entries that the states of one memory can have.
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
    """Fill `row` with the blend.

    Args:
        plans: [mood, memory, stage, branch, choice] The style's mix.
        shares: [stage, branch] The chance of the guess that a branch belongs to.
        moods: [cell] Its mood.
        costs: [cell, stage, choice] Its cost.
        tilt: [cost] The factor on a choice with that cost.
        weights: [stage] The weight of strong play.
        strong: The row of strong play.
        row: Room for the result.
    """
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
                        # An entry without a chance is written over by the next.
                        end += chance > 0
                    scale = (1 - weight) * shares[stage, branch] / total
                    for entry in range(first, end):
                        row.chance[entry] *= scale
                if weight > 0:
                    strong_state = cell * stages + stage
                    for entry in range(strong.start[strong_state], strong.start[strong_state + 1]):
                        copy_entry(strong, entry, row, end, weight)
                        end += 1
                state += 1
                row.start[state] = end
