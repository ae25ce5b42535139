"""Backward induction: the equilibrium, a row of cells at a time."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats, Odds
from ...rules.position import A, B
from ..mixes import Mixes, plans_of
from ..packing import option_of
from ..stage import outcome_worth, solve_stage, stage_matrix
from .cell import new_cell
from .lookahead import Lookahead, first_unknown
from .model import Blows, Model
from .newton import solve_row
from .patient import new_search, solve_patiently
from .pool import Pool, new_pool
from .reply import first_legal

ATTEMPTS = 100
"""Of Newton's method on a cell, each with more options than the last."""
FALLBACK_GAP = 1e-8
"""A cell that the kernels leave with a larger gap goes to HiGHS."""
FALLBACK_STEPS = 3


class Begun(NamedTuple):
    """The start of a row: the whole row of the same duel with less life for B."""

    values: Floats
    mixes: tuple[Mixes, Mixes]


class Induction:
    """Call `advance` for each life of A, from 1 up."""

    def __init__(self, odds: Odds, model: Model, blows: Blows) -> None:
        self._odds, self._lookahead = odds, Lookahead(odds, blows)
        self._pool = new_pool(odds, model, blows)
        self._work = model, blows, new_cell(model, blows), self._pool
        self._search, self._spare = new_search(odds, self._pool), first_legal(odds, A)
        states = odds.life[B] * odds.stages
        entries = 2 * states * self._pool.option.shape[2]
        self._mixes = Mixes.empty(states, entries), Mixes.empty(states, entries)
        self.values = self._lookahead.values
        """[life of A, phase, life of B] A's value."""
        self.hard_cells: Counter[str] = Counter()
        """How many cells needed the "patient" method, and how many of those needed "highs" too."""

    def advance(self, life_a: int, begun: Begun | None = None) -> tuple[Mixes, Mixes]:
        known = begun.values if begun else None
        ahead, row = self._lookahead.row(life_a, known), self.values[life_a]
        for given, mine in zip(begun.mixes if begun else (), self._mixes, strict=False):
            for part, whole in zip(given, mine, strict=True):
                whole[: len(part)] = part
        life_b = first_unknown(known) - 1
        while life_b := solve_row(*self._work, ahead, row, self._mixes, self._spare, life_b + 1, ATTEMPTS):
            self._solve_hard_cell(ahead, life_a, life_b)
        return self._mixes[A].trimmed(), self._mixes[B].trimmed()

    def _solve_hard_cell(self, ahead: Floats, life_a: int, life_b: int) -> None:
        def search() -> float:
            return solve_patiently(*self._work, self._search, ahead, self.values[life_a], self._mixes, life_b)

        self.hard_cells["patient"] += 1
        gap = search()
        if gap <= FALLBACK_GAP:
            return
        self.hard_cells["highs"] += 1
        best = [array.copy() for array in self._pool]
        for _ in range(FALLBACK_STEPS):
            self._fill_pool_by_highs(life_a, life_b)
            if (new_gap := search()) < gap:
                gap, best = new_gap, [array.copy() for array in self._pool]
            if gap <= FALLBACK_GAP:
                return
        for array, kept in zip(self._pool, best, strict=True):
            array[...] = kept
        search()

    def _fill_pool_by_highs(self, life_a: int, life_b: int) -> None:
        odds = self._odds
        worth = outcome_worth(odds, self.values, life_a, life_b)
        for stage in range(odds.stages):
            for side, mix in enumerate(solve_stage(odds, stage_matrix(odds, worth, stage), stage)):
                _put_in_pool(self._pool, stage, side, mix)


def _put_in_pool(pool: Pool, stage: int, side: int, mix: Floats) -> None:
    """Give the pool this mix in place of its own, keeping the old options while there is room."""
    old = dict.fromkeys(pool.option[stage, side, : pool.size[stage, side]].tolist(), 0.0)
    new = {option_of(*plan): chance for plan, chance in plans_of(mix).items()}
    heaviest = sorted((old | new).items(), key=lambda item: -item[1])[: pool.option.shape[2]]
    options, weights = zip(*heaviest, strict=True)
    pool.size[stage, side] = count = len(options)
    pool.known[stage] = pool.weight[stage, side] = 0
    pool.option[stage, side, :count] = options
    pool.weight[stage, side, :count] = np.array(weights) / sum(weights)
