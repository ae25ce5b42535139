"""Duels with many phases, none of which can come again without a blow.

**Mathematics.** A game that counts its rounds has a phase for each count, and its loops only lead onward. A
cell then has no fixed point to find. Its phases are put in topological order, and each stage is one matrix
game whose payoffs are already known. The work grows with the number of phases, where that of `chain` grows
with its square or worse.

**Layout.** `Model.order` holds the order. When it is not empty, this module finds the equilibrium, and
`reply` and `flow` each make one pass over the phases.
"""

from collections import Counter
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ...rules.blow_odds import BlowOdds
from ...rules.odds import Floats, Ints
from ...rules.position import NOBODY, A, B
from ..branches import NO_GUESS
from ..matrix import solve_matrix
from ..mixes import Mixes
from .lookahead import Lookahead
from .model import Blows, Model
from .payoffs import dense_table, worth_in_row

# With no more phases than this, Newton's method is quicker, since it carries its work from cell to cell.
FEW_PHASES = 40


def solving_order(odds: BlowOdds) -> Ints:
    """The phases, each after all that it can loop to; or none, if this module is not to solve the duel."""
    no_order = np.zeros(0, dtype=np.int64)
    if odds.phases <= FEW_PHASES or (odds.guesser != NOBODY).any():
        return no_order
    table, _, _, outcome = odds.transitions.T
    is_loop = odds.blows.max(axis=(1, 2))[outcome] == 0
    loops = np.unique(table[is_loop] * odds.phases + odds.next_phase[outcome[is_loop]])

    # Many stages may share a table, so the tables are nodes of the graph too, numbered after the phases.
    graph = TopologicalSorter[int]()
    for phase, used in zip(odds.phase.tolist(), odds.table.tolist(), strict=True):
        graph.add(phase, odds.phases + used)
    for loop in loops.tolist():
        used, next_phase = divmod(loop, odds.phases)
        graph.add(odds.phases + used, next_phase)
    try:
        return np.array([node for node in graph.static_order() if node < odds.phases], dtype=np.int64)
    except CycleError:
        return no_order


class AcyclicInduction:
    """The equilibrium of a duel whose model has an order. Call `advance` for each life of A, from 1 up.

    Attributes:
        values: The value grid, as far as it is solved.
        hard_cells: Always empty, as this method has no fallback of its own.
    """

    def __init__(self, odds: BlowOdds, model: Model, blows: Blows) -> None:
        self._odds, self._model = odds, model
        self._lookahead = Lookahead(odds, blows)
        self.values = self._lookahead.values
        self.hard_cells: Counter[str] = Counter()

    def advance(self, life_a: int) -> tuple[Mixes, Mixes]:
        """Solve the row for this life of A, and give A's mixes and B's."""
        odds, model = self._odds, self._model
        chances = np.zeros((2, odds.life[B], odds.stages, odds.choices))
        for life_b in range(1, odds.life[B] + 1):
            # The exits' worth is right now. That of each loop is put in as its phase is solved.
            worth = worth_in_row(self._lookahead, life_a)[life_b - 1]
            for phase in model.order.tolist():
                stages = range(model.first_stage[phase], model.first_stage[phase + 1])
                values = [self._solve_stage(stage, worth, chances[:, life_b - 1, stage]) for stage in stages]
                worth[phase] = np.clip(odds.chance[stages] @ values, 0, 1)
            self.values[life_a, :, life_b] = worth[: odds.phases]
        return _as_mixes(chances[A]), _as_mixes(chances[B])

    def _solve_stage(self, stage: int, worth: Floats, chances: Floats) -> float:
        """Fill in `chances[side, choice]`, and give the stage's value."""
        outcomes, table = dense_table(self._model, int(self._odds.table[stage]))
        rows, columns = self._odds.legal[:, stage]
        solution = solve_matrix(np.tensordot(worth[outcomes], table, 1)[rows][:, columns])
        chances[A, rows] = solution.row
        chances[B, columns] = solution.column
        return solution.value


def _as_mixes(chances: Floats) -> Mixes:
    """A row from `chances[life of B - 1, stage, choice]`."""
    by_state = chances.reshape(-1, chances.shape[2])
    state, choice = np.nonzero(by_state)
    return Mixes.of(len(by_state), state, NO_GUESS, choice, by_state[state, choice])
