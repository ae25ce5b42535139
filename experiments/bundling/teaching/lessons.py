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

# A duel is of use only if some position is this open. A position of value v has the openness v * (1 - v).
_LEAST_OPENNESS = 0.02
# A wide margin is rare, and as the unit of payoffs it would make the usual round look petty.
_BLOWS_AT_STAKE = 2
_MOST_PAYOFF = 8


class Lessons(NamedTuple):
    """Positions in which nobody holds the guess, as arrays or tensors. The guess would not change a payoff.

    Attributes:
        inputs: [lesson, side, feature]
        legal: [lesson, side, choice]
        payoffs: [lesson, A's choice, B's choice] A's score less the value, as a share of what is at stake.
    """

    inputs: Any
    legal: Any
    payoffs: Any

    @classmethod
    def joined(cls, parts: Iterable["Lessons | None"]) -> "Lessons":
        """The lessons of all the parts that are not None."""
        return cls(*map(np.concatenate, zip(*filter(None, parts), strict=True)))


class Inputs:
    """What a taught network is given in one duel. It does without the game's `extras`."""

    def __init__(self, duel: Duel) -> None:
        self.duel = duel
        self._observer = Observer(duel)
        self._odds = OddsFeatures(duel, A), OddsFeatures(duel, B)
        extras = duel.features.extras(0, A)
        self._observed = [name for name in self._observer.names() if name not in extras]

    @property
    def names(self) -> list[str]:
        """The name of each input."""
        return [*self._observed, *self._odds[A].names]

    def of(self, views: Views) -> Singles:
        """[view, feature] The inputs for some views."""
        # Any extras come last in an observation.
        observed = self._observer.observe(views)[:, : len(self._observed)]
        return np.hstack([observed, self._odds[views.side].observe(views)])


def solved_values(duel: Duel) -> Floats:
    """[life of A, phase, life of B] The values of perfect play, found without their proof."""
    return method_for(duel.odds).values()


def open_positions(duel: Duel, values: Floats, count: int, rng: np.random.Generator) -> Sequence[Ints]:
    """Draw `count` positions without the guess, favouring those whose result is open by `values`.

    Returns:
        Arrays of A's life, the stage and B's life, or nothing if the duel is never open.
    """
    odds = duel.odds
    plain = np.flatnonzero(odds.guesser == NOBODY)
    openness = (values * (1 - values))[:, odds.phase[plain]]
    if openness.max() < _LEAST_OPENNESS:
        return ()
    weights = (openness * odds.chance[plain, None]).ravel()
    drawn = rng.choice(weights.size, count, p=weights / weights.sum())
    life_a, stage, life_b = np.unravel_index(drawn, openness.shape)
    return life_a, plain[stage], life_b


def lessons_of(inputs: Inputs, values: Floats, count: int, rng: np.random.Generator) -> Lessons | None:
    """`count` lessons from a duel in which `values` hold after the round, or None if it is never open."""
    duel, odds = inputs.duel, inputs.duel.odds
    if not (positions := open_positions(duel, values, count, rng)):
        return None
    life_a, stage, life_b = positions
    payoffs = method_for(odds).payoffs(values)
    matrices = np.zeros((count, odds.choices, odds.choices))
    stakes = np.zeros(count)
    for life in set(life_a.tolist()):
        stakes_in_row = payoffs.stakes(life, most_blows=_BLOWS_AT_STAKE)
        for lesson in np.flatnonzero(life_a == life).tolist():
            matrices[lesson] = payoffs.matrices(life, stage[lesson], life_b[[lesson]] - 1)[0]
            stakes[lesson] = max(stakes_in_row[life_b[lesson] - 1], 1e-9)

    matrices -= values[life_a, odds.phase[stage], life_b][:, None, None]
    matrices /= stakes[:, None, None]
    legal = odds.legal[:, stage].transpose(1, 0, 2)
    matrices *= legal[:, A, :, None] & legal[:, B, None]

    zeros = np.zeros_like(stage)
    seen = [
        inputs.of(Views(duel, side, life_a, life_b, stage, memory=zeros, branch=zeros)) for side in (A, B)
    ]
    # Half precision lets a million lessons fit in memory.
    return Lessons(
        inputs=np.stack(seen, axis=1).astype(np.float16),
        legal=legal,
        payoffs=matrices.clip(-_MOST_PAYOFF, _MOST_PAYOFF).astype(np.float16),
    )
