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

from ...rules.odds import Floats
from ...rules.position import B
from ...solver.costs import WORST
from ...solver.jit import inlined, lean, steady_kernel
from ...solver.mixes import Mixes, copy_entry, copy_state
from ...solver.packing import branch_in, choice_in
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
        plans = habits.plans
        self._plans = Mixes.from_dense(plans.reshape(-1, *plans.shape[3:]))
        # The chance of a guess depends on neither the mood nor the memory.
        self._shares = plans[0, 0].sum(axis=2)
        self._most_entries_in_cell = int(np.count_nonzero(plans.reshape(len(plans), -1), axis=1).max())

    def row(self, life_a: int) -> Mixes:
        odds, strong = self.duel.odds, self._strong.row(life_a).for_kernel()
        cells = odds.life[B]
        shape = cells, odds.stages, odds.choices
        costs = np.zeros(shape, dtype=np.uint8) if self._costs is None else self._costs[life_a - 1]
        most_entries = cells * self._most_entries_in_cell + self.memories * len(strong.chance)
        row = Mixes.empty(cells * self.memories * odds.stages, most_entries)
        style = self._plans, self._shares, self.habits.moods(life_a), self.memories
        _blend_row(*style, costs, self._tilt, self._weights, strong, row)
        return row.trimmed(copy=False)


@steady_kernel
def _blend_row(
    plans: Mixes,
    shares: Floats,
    moods: NDArray[np.uint8],
    memories: int,
    costs: Costs,
    tilt: Floats,
    weights: Floats,
    strong: Mixes,
    row: Mixes,
) -> None:
    """Fill `row` with the blend.

    Args:
        plans: The style's mixes, in the order mood, memory, stage.
        shares: [stage, branch] The chance of the guess that a branch belongs to.
        moods: [cell] Its mood.
        memories: How many states the style's memory has.
        costs: [cell, stage, choice] Its cost.
        tilt: [cost] The factor on a choice with that cost.
        weights: [stage] The weight of strong play.
        strong: The row of strong play.
        row: Room for the result.
    """
    plans, shares, moods, costs = lean((plans, shares, moods, costs))
    tilt, weights, strong, row = lean((tilt, weights, strong, row))
    stages = len(weights)
    state = end = 0
    for cell in range(len(moods)):
        for memory in range(memories):
            for stage in range(stages):
                weight = weights[stage]
                if weight < 1:
                    plan = (int(moods[cell]) * memories + memory) * stages + stage
                    end = _add_tilted(
                        plans, plan, shares[stage], costs[cell, stage], tilt, 1 - weight, row, end
                    )
                if weight > 0:
                    end = copy_state(strong, cell * stages + stage, row, end, weight)
                state += 1
                row.start[state] = end


@inlined
def _add_tilted(
    plans: Mixes, plan: int, shares: Floats, costs: Costs, tilt: Floats, weight: float, row: Mixes, end: int
) -> int:
    """Write the tilted mix of one `plan` into `row` from the entry `end`, and give the new end."""
    entry, last = int(plans.start[plan]), plans.start[plan + 1]
    while entry < last:
        # A plan's entries are in the order of their branches, and each branch is scaled by itself.
        branch, first, total = branch_in(plans.code[entry]), end, 0.0
        while entry < last and branch_in(plans.code[entry]) == branch:
            copy_entry(plans, entry, row, end, float(tilt[costs[choice_in(plans.code[entry])]]))
            total += row.chance[end]
            entry += 1
            end += 1
        scale = weight * shares[branch] / total
        for place in range(first, end):
            row.chance[place] *= scale
    return end
