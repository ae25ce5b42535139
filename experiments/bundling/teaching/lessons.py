"""Positions to learn from: a network's inputs for both sides, and the stage matrix."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....agents.networks.odds_features import OddsFeatures
from ....agents.observations import Observer, Singles
from ....agents.view import Views
from ....rules.duel import Duel
from ....rules.odds import Floats, Ints
from ....rules.position import NOBODY, A, B
from ....solver.dispatch import method_for

_CLOSE = 0.02
"""A duel is of use if some position's value times 1 less that value is above this."""


class Lessons(NamedTuple):
    """Nobody holds the guess in them. The matrix is the same when somebody does."""

    inputs: Any
    """[lesson, side, feature]"""
    legal: Any
    """[lesson, side, choice]"""
    payoffs: Any
    """[lesson, A's choice, B's choice] A's score less the value, as shares of what is at stake."""

    @classmethod
    def joined(cls, parts: Iterable["Lessons | None"]) -> "Lessons":
        return cls(*map(np.concatenate, zip(*filter(None, parts), strict=True)))


class Inputs:
    """What a bundled network is given in one duel."""

    def __init__(self, duel: Duel) -> None:
        self.duel, self._observer = duel, Observer(duel)
        self._extras = OddsFeatures(duel, A), OddsFeatures(duel, B)

    @property
    def names(self) -> list[str]:
        return [*self._observer.names(), *self._extras[A].names]

    def of(self, views: Views) -> Singles:
        """[view, feature]"""
        return np.hstack([self._observer.observe(views), self._extras[views.side].observe(views)])


def solved_values(duel: Duel) -> Floats:
    """[life of A, phase, life of B] The solve skips its proof."""
    return method_for(duel.odds).values()


def open_positions(duel: Duel, values: Floats, count: int, rng: np.random.Generator) -> Sequence[Ints]:
    """A's life, the stage and B's life, drawn by how open the result is; nothing if it is never open."""
    odds = duel.odds
    plain = np.flatnonzero(odds.guesser == NOBODY)
    openness = (values * (1 - values))[:, odds.phase[plain]]
    if openness.max() < _CLOSE:
        return ()
    weights = (openness * odds.chance[plain, None]).ravel()
    drawn = rng.choice(weights.size, count, p=weights / weights.sum())
    life_a, stage, life_b = np.unravel_index(drawn, openness.shape)
    return life_a, plain[stage], life_b


def lessons_of(inputs: Inputs, values: Floats, count: int, rng: np.random.Generator) -> Lessons | None:
    """So many positions of a duel, if `values[life of A, phase, life of B]` hold after the round."""
    duel, odds = inputs.duel, inputs.duel.odds
    if not (positions := open_positions(duel, values, count, rng)):
        return None
    life_a, stage, life_b = positions
    payoffs = method_for(odds).payoffs(values)
    matrices, stake = np.zeros((count, odds.choices, odds.choices)), np.zeros(count)
    for life in set(life_a.tolist()):
        # A wide margin is rare, and as a unit it would make the usual bout look petty.
        stakes = payoffs.stakes(life, most_blows=2)
        for n in np.flatnonzero(life_a == life).tolist():
            matrices[n] = payoffs.matrices(life, stage[n], life_b[[n]] - 1)[0]
            stake[n] = max(stakes[life_b[n] - 1], 1e-9)
    matrices = (matrices - values[life_a, odds.phase[stage], life_b][:, None, None]) / stake[:, None, None]
    legal = odds.legal[:, stage].transpose(1, 0, 2)
    seen = [inputs.of(Views(duel, side, life_a, life_b, stage, 0 * stage, 0 * stage)) for side in (A, B)]
    matrices *= legal[:, A, :, None] & legal[:, B, None]
    return Lessons(np.stack(seen, axis=1).astype(np.float16), legal, matrices.clip(-8, 8).astype(np.float16))
