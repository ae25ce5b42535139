"""Whole stage matrices, for what is worked out after a solve.

The payoff of choices a and b is the sum over outcomes o of chance(o | a, b) * worth(o). The worth of every
outcome is found for a whole row of cells at once, and the chances are held as a dense [outcome, a, b] array
for each table, so that many cells' matrices are one matrix product.
"""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.position import A, B
from ..jit import LANES
from ..method import ALL, Payoffs, Some
from ..stage import outcome_worth, stage_matrix
from .lookahead import Lookahead

if TYPE_CHECKING:
    from .method import CompiledMethod


class CompiledPayoffs(Payoffs):
    """The stage games of the duel that `method` solves, if the value grid `values` holds after the round."""

    def __init__(self, method: "CompiledMethod", values: Floats) -> None:
        self._method, self._odds, self._values = method, method.odds, values
        self._tables: dict[int, tuple[Ints, Floats]] = {}
        self._last_row: tuple[int, Floats] | None = None

    def at(self, life_a: int, life_b: int, stage: int) -> Floats:
        return stage_matrix(self._odds, outcome_worth(self._odds, self._values, life_a, life_b), stage)

    def matrices(
        self, life_a: int, stage: int, cells: Some = ALL, rows: Some = ALL, columns: Some = ALL
    ) -> Floats:
        table = int(self._odds.table[stage])
        if table not in self._tables:
            self._tables[table] = self._dense_table(table)
        outcomes, chances = self._tables[table]
        return np.tensordot(self._worth(life_a)[cells][:, outcomes], chances[:, rows][:, :, columns], 1)

    def stakes(self, life_a: int, most_blows: int | None = None) -> Floats:
        _, blows = self._method.layout
        counted = ALL if most_blows is None else blows.blow.max(axis=(1, 2)) <= most_blows
        return np.ptp(self._worth(life_a)[:, counted], axis=1)

    @cached_property
    def _lookahead(self) -> Lookahead:
        _, blows = self._method.layout
        return Lookahead(self._odds, blows, self._values)

    def _worth(self, life_a: int) -> Floats:
        """[cell, outcome] A's score after each outcome, in one row."""
        if self._last_row is None or self._last_row[0] != life_a:
            blows, row = self._lookahead.blows, self._values[life_a]
            width = row.shape[1]
            worth = self._lookahead.row(life_a)[:, :width].copy()
            # The lookahead leaves out what stays in the row: the outcomes on which A takes no blow.
            for outcome in np.flatnonzero(blows.blow[:, A, 1] == 0):
                on_b = blows.blow[outcome, B, 1]
                damage = blows.damage[B, on_b, : blows.span[B, on_b, 1]]
                worth[outcome] += np.convolve(row[blows.next_phase[outcome]], damage)[:width]
            self._last_row = life_a, worth[:, 1:].T
        return self._last_row[1]

    def _dense_table(self, table: int) -> tuple[Ints, Floats]:
        """The outcomes that can follow in a table, and their chances, [outcome, A's choice, B's choice]."""
        (model, _), choices = self._method.layout, self._odds.choices
        blocks = model.lines[2 * choices * table :][:choices].ravel()
        terms = slice(blocks["loops"][0], blocks["end"][-1])
        outcomes, outcome_of_term = np.unique(model.outcome[terms], return_inverse=True)
        block_of_term = np.repeat(np.arange(len(blocks)), blocks["end"] - blocks["loops"])
        chances = np.zeros((len(outcomes), len(blocks), LANES))
        chances[outcome_of_term, block_of_term] = model.chance.reshape(-1, LANES)[terms]
        return outcomes.astype(np.int64), chances.reshape(len(outcomes), choices, -1)[:, :, :choices].copy()
