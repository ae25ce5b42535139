"""The game of choosing an agent, with seats drawn by lot."""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats
from ...solver.matrix import solve_matrix

TOLERANCE = 1e-7
GENERATIONS = 2000


class Standing(NamedTuple):
    """Each array has a place for each agent. Agents that score alike against all count as one."""

    weights: Floats
    """An equilibrium of the meta-game."""
    ratings: Floats
    """The score against that mix of agents: 0.5 at best."""
    gap: float
    """The most that any agent gains against it, which verifies it."""
    history: Floats
    """[generation, agent] Shares under replicator dynamics."""

    @property
    def survival(self) -> Floats:
        """The mean share over the later half, as the shares may go round for ever."""
        return self.history[len(self.history) // 2 :].mean(axis=0)


def stand(scores: Floats, floors: Floats) -> Standing:
    """`scores[i, j]` is A's, with agent i as A. Of unbeaten agents, the safest gets the weight."""
    edges = (scores - scores.T) / 2
    # Copies are merged, and the order is fixed, so that neither can sway which equilibrium is found.
    order = np.lexsort((*edges.max(axis=1, keepdims=True).round(9).T, -floors.round(9)))
    twin = (np.abs(edges[:, None] - edges[order][None]).max(axis=2) < 1e-9).argmax(axis=1)
    kinds, kind, copies = np.unique(twin, return_inverse=True, return_counts=True)
    game = edges[np.ix_(order[kinds], order[kinds])]
    scaled = game / np.abs(game).max() if np.abs(game).max() > TOLERANCE else 0 * game
    mix = _equilibrium(scaled)
    # Each unbeaten agent is an equilibrium by itself, and an LP would pick among them by rounding errors.
    if (unbeaten := np.flatnonzero(game.max(axis=0) < TOLERANCE)).size:
        mix = np.eye(len(game))[unbeaten[0]]
    gains = game @ mix
    history = _replicated(scaled)[:, kind] / copies[kind]
    safest = floors.round(9) >= floors[order[kinds]].round(9)[kind]
    weights = mix[kind] * safest / np.bincount(kind, safest)[kind]
    return Standing(weights, 0.5 + gains[kind], max(float(gains.max()), 0.0), history)


def _equilibrium(game: Floats) -> Floats:
    """Nashpy's, unless a best reply gains against it."""
    import nashpy

    mix = np.maximum(nashpy.Game(game).linear_program()[0], 0)
    return mix / mix.sum() if (game @ mix).max() < TOLERANCE * mix.sum() else solve_matrix(game).row


def _replicated(game: Floats) -> Floats:
    """From even shares. In logarithms, where a share that nears 0 cannot be stepped past it."""
    from scipy.integrate import solve_ivp
    from scipy.special import softmax

    times = np.linspace(0, 200, GENERATIONS)
    logs = solve_ivp(
        lambda _, x: game @ softmax(x), (0, times[-1]), np.zeros(len(game)), t_eval=times, rtol=1e-8
    ).y
    return softmax(logs.T, axis=1)
