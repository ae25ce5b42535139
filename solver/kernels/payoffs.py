"""Whole stage matrices, for what is worked out after a solve.

**Mathematics.** The payoff of the choices a and b is the sum over outcomes o of chance(o | a, b) * worth(o).

**Layout.** The worth of every outcome is found for a whole row at once, as [cell, outcome]. A table of
transitions is unpacked to [outcome, A's choice, B's choice]. Many cells' matrices are then one matrix
product.
"""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.position import B
from ..jit import LANES
from ..method import ALL, Payoffs, Some
from ..stage import outcome_worth, stage_matrix
from .lookahead import Lookahead
from .model import Model

if TYPE_CHECKING:
    from .method import CompiledMethod


class CompiledPayoffs(Payoffs):
    """The stage games of the duel that `method` solves, if the value grid `values` holds after the round."""

    def __init__(self, method: "CompiledMethod", values: Floats) -> None:
        self._method, self._odds, self._values = method, method.each_round, values
        self._last_cell: tuple[tuple[int, int], Floats] | None = None
        self._last_row: tuple[int, Floats] | None = None

    def at(self, life_a: int, life_b: int, stage: int) -> Floats:
        # This needs no kernel. The cell is held in a local name, so that threads may share the object.
        cell = self._last_cell
        if cell is None or cell[0] != (life_a, life_b):
            cell = self._last_cell = (life_a, life_b), outcome_worth(self._odds, self._values, life_a, life_b)
        return stage_matrix(self._odds, cell[1], stage, self._odds.shift_at(life_a, life_b))

    def matrices(
        self, life_a: int, stage: int, cells: Some = ALL, rows: Some = ALL, columns: Some = ALL
    ) -> Floats:
        def in_band(shift: int, worth: Floats) -> Floats:
            outcomes, chances = self._method.dense_table(int(self._odds.table[stage]) + shift)
            return np.tensordot(worth[:, outcomes], chances[:, rows][:, :, columns], 1)

        worth, bands = self._worth(life_a)[cells], self._odds.bands(life_a)
        if len(bands) == 1:
            return in_band(bands[0][0], worth)
        life_b = np.arange(1, self._odds.life[B] + 1)[cells]
        places = [np.flatnonzero((lives.start <= life_b) & (life_b < lives.stop)) for _, lives in bands]
        parts = [in_band(shift, worth[each]) for (shift, _), each in zip(bands, places, strict=True)]
        return np.concatenate(parts)[np.concatenate(places).argsort()]

    def stakes(self, life_a: int, most_blows: int | None = None) -> Floats:
        return np.ptp(self.scores(life_a, most_blows), axis=1)

    def scores(self, life_a: int, most_blows: int | None) -> Floats:
        """[cell, outcome] The scores whose range is `stakes`."""
        blow = self._lookahead.blows.blow
        counted = ALL if most_blows is None else blow.max(axis=(1, 2)) <= most_blows
        return self._worth(life_a)[:, counted]

    @cached_property
    def _lookahead(self) -> Lookahead:
        _, blows = self._method.layout
        return Lookahead(self._odds, blows, np.ascontiguousarray(self._values))

    def _worth(self, life_a: int) -> Floats:
        if self._last_row is None or self._last_row[0] != life_a:
            self._last_row = life_a, worth_in_row(self._lookahead, life_a)
        return self._last_row[1]


def worth_in_row(lookahead: Lookahead, life_a: int) -> Floats:
    """[life of B - 1, outcome] A's score after each outcome in one row, by the grid `lookahead.after`."""
    row = lookahead.after[life_a]
    phases, width = row.shape
    worth = lookahead.row(life_a)[:, :width].copy()
    # The lookahead leaves out the loops.
    worth[:phases] = row
    return worth[:, 1:].T


def dense_table(model: Model, table: int) -> tuple[Ints, Floats]:
    """The outcomes that can follow in a table, and their chances as [outcome, A's choice, B's choice]."""
    choices = model.choices
    blocks = model.lines[2 * choices * table :][:choices].ravel()
    terms = slice(blocks["loops"][0], blocks["end"][-1])
    outcomes, outcome_of_term = np.unique(model.outcome[terms], return_inverse=True)
    block_of_term = np.repeat(np.arange(len(blocks)), blocks["end"] - blocks["loops"])
    chances = np.zeros((len(outcomes), len(blocks), LANES))
    chances[outcome_of_term, block_of_term] = model.chance.reshape(-1, LANES)[terms]
    return outcomes.astype(np.int64), chances.reshape(len(outcomes), choices, -1)[:, :, :choices].copy()
