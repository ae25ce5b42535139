"""A noble of skill 100, who plays perfectly and still follows the style wherever that changes nothing.

Two choices are **twins** in a state if, against each choice of the foe, they give every next state and every
ending the same chance. Trading a choice for its twin therefore leaves every floor as it was. It would not be
enough that they have the same value: a winning side's wait is worth as much as its blow, but not for ever.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...rules.odds import Floats
from ...rules.position import NOBODY, A, B
from ...solver.branches import NO_GUESS
from ...solver.equilibrium import Equilibrium
from ...solver.mixes import Mixes
from .styled import Styled

_ROUNDING = 1e-13


class Master(Styled):
    """It plays as `perfect` does, and then lets the style pick among the twins of that choice.

    Args:
        perfect: Perfect play, with the style's memory.
        equilibrium: The solution that it plays.
    """

    def __init__(self, perfect: Styled, equilibrium: Equilibrium) -> None:
        super().__init__(perfect.name, perfect.habits)
        self._perfect = perfect
        self._equilibrium = equilibrium
        self._kinds: dict[int, NDArray[np.uint8]] = {}

    def row(self, life_a: int) -> Mixes:
        row, odds = self._perfect.row(life_a), self.duel.odds
        shape = odds.life[B], self.memories, odds.stages
        state, branch, choice = row.states, row.branch, row.choice
        cell, memory, stage = np.unravel_index(state, shape)
        if life_a not in self._kinds:
            self._kinds[life_a] = self._sort_choices(life_a)
        kinds = self._kinds[life_a]
        # [entry, choice] How much the style likes each twin of the entry's choice.
        liking = self.habits.plans[self.habits.moods(life_a)[cell], memory, stage, NO_GUESS]
        liking *= kinds[cell, stage] == kinds[cell, stage, choice][:, None]
        # Where the style likes none of them, the choice stands.
        unliked = np.flatnonzero(~liking.any(axis=1))
        liking[unliked, choice[unliked]] = 1
        liking /= liking.sum(axis=1, keepdims=True)
        entry, twin = np.nonzero(liking)
        chance = row.chance[entry] * liking[entry, twin]
        return Mixes.of(len(row.start) - 1, state[entry], branch[entry], twin, chance).merged()

    @cached_property
    def _probe(self) -> Floats:
        """A value grid in which each state is worth a number at random, so that only twins pay alike."""
        values = np.zeros_like(self._equilibrium.lowest)
        values[1:, :, 1:] = np.random.default_rng(0).random(values[1:, :, 1:].shape)
        return values

    def _sort_choices(self, life_a: int) -> NDArray[np.uint8]:
        """[cell, stage, choice] The first of its twins, which may be itself."""
        odds = self.duel.odds
        kinds = np.tile(np.arange(odds.choices, dtype=np.uint8), (odds.life[B], odds.stages, 1))
        payoffs = self._equilibrium.method.payoffs(self._probe)
        theirs = np.random.default_rng(1).dirichlet(np.ones(odds.choices))
        # A guess tells choices apart by their openings, so a round with one has no twins.
        for stage in np.flatnonzero(odds.guesser == NOBODY).tolist():
            matrices = payoffs.matrices(life_a, stage)
            scores = matrices @ theirs if self.side == A else theirs @ matrices
            kinds[:, stage] = (np.abs(scores[:, :, None] - scores[:, None]) < _ROUNDING).argmax(axis=2)
        return kinds
