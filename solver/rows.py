"""Whole stage matrices for a row of cells at once, for what is worked out after a solve."""

from functools import cache

import numpy as np

from ..rules.odds import Bools, Floats, Ints, Odds
from ..rules.position import A, B
from .lanes import LANES
from .lookahead import Lookahead
from .model import Blows, Model

Some = Bools | slice
_ALL = slice(None)


class StageMatrices:
    """A's score for each pair of choices, if `values[life of A, phase, life of B]` hold afterwards."""

    def __init__(self, odds: Odds, model: Model, blows: Blows, values: Floats) -> None:
        self._odds, self._model, self._blows = odds, model, blows
        self._lookahead = Lookahead(odds, blows, values)
        self._table = cache(self._dense_table)

    def worth(self, life_a: int) -> Floats:
        """[life of B - 1, outcome] A's score after each outcome."""
        blows, row = self._blows, self._lookahead.values[life_a]
        width = row.shape[1]
        worth = self._lookahead.row(life_a)[:, :width].copy()
        for outcome in np.flatnonzero(blows.blow[:, A, 1] == 0):
            on_b = blows.blow[outcome, B, 1]
            damage = blows.damage[B, on_b, : blows.span[B, on_b, 1]]
            worth[outcome] += np.convolve(row[blows.next_phase[outcome]], damage)[:width]
        return worth[:, 1:].T

    def matrices(self, worth: Floats, stage: int, rows: Some = _ALL, columns: Some = _ALL) -> Floats:
        """[cell, A's choice, B's choice] from `worth[cell, outcome]`; 0 where a choice is not legal."""
        outcomes, table = self._table(int(self._odds.table[stage]))
        return np.tensordot(worth[:, outcomes], table[:, rows][:, :, columns], 1)

    def _dense_table(self, number: int) -> tuple[Ints, Floats]:
        """The outcomes that can follow in a table, and their chances, [outcome, A's choice, B's]."""
        model, choices = self._model, self._odds.choices
        parts = model.lines[2 * choices * number :][:choices].ravel()
        terms = slice(parts["loops"][0], parts["end"][-1])
        outcomes, place = np.unique(model.outcome[terms], return_inverse=True)
        table = np.zeros((len(outcomes), len(parts), LANES))
        table[place, np.repeat(np.arange(len(parts)), parts["end"] - parts["loops"])] = model.chance.reshape(
            -1, LANES
        )[terms]
        return outcomes.astype(np.int64), table.reshape(len(outcomes), choices, -1)[:, :, :choices].copy()
