"""The meta-game, in which each side picks an agent and the seats are drawn by lot.

It is a symmetric zero-sum game. Its payoff, an agent's **edge** over another, is its mean score over both
seats less a half. Rating agents against its equilibrium is known as Nash averaging.
"""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.position import DRAW
from ...solver.matrix import solve_matrix

# An edge smaller than this is none.
TOLERANCE = 1e-7
GENERATIONS = 2000

# How long the replicator dynamics run, where the largest edge is 1.
_DURATION = 200
# Scores and floors that agree to so many decimals are the same.
_DECIMALS = 9


class Standing(NamedTuple):
    """How some agents stand in their meta-game. Agents that score alike against all count as one.

    Attributes:
        weights: [agent] An equilibrium.
        ratings: [agent] The score against that mix of agents, which is 0.5 at best.
        gap: The most that any agent gains against the mix, which verifies it.
        history: [generation, agent] The shares under replicator dynamics.
    """

    weights: Floats
    ratings: Floats
    gap: float
    history: Floats

    @property
    def survival(self) -> Floats:
        """[agent] The mean share over the later half of `history`, as the shares may go round for ever."""
        return self.history[len(self.history) // 2 :].mean(axis=0)


def stand(scores: Floats, floors: Floats) -> Standing:
    """Solve the meta-game.

    Args:
        scores: [agent as A, agent as B] A's score.
        floors: [agent] The proven floors. Of agents that nobody beats, the safest gets the weight.
    """
    edges = (scores - scores.T) / 2
    floors = floors.round(_DECIMALS)
    leaders, group = _groups_of_copies(edges, floors)
    game = edges[np.ix_(leaders, leaders)]
    largest = np.abs(game).max()
    scaled = game / largest if largest > TOLERANCE else np.zeros_like(game)

    # Each unbeaten agent is an equilibrium by itself, and an LP would pick among them by rounding errors.
    unbeaten = np.flatnonzero(game.max(axis=0) < TOLERANCE)
    mix = np.eye(len(game))[unbeaten[0]] if unbeaten.size else _equilibrium(scaled)
    gains = game @ mix

    # A group's weight goes to its safest members, and its survival is shared among them all.
    is_safest = floors >= floors[leaders][group]
    weights = mix[group] * is_safest / np.bincount(group, is_safest)[group]
    history = _replicator_shares(scaled)[:, group] / np.bincount(group)[group]
    return Standing(weights, DRAW + gains[group], max(float(gains.max()), 0.0), history)


def _groups_of_copies(edges: Floats, floors: Floats) -> tuple[Ints, Ints]:
    """The safest agent of each group that scores alike against all, and the number of each agent's group.

    The groups are in order of floor and then of best edge. So neither copies of an agent, nor the order in
    which the agents were given, can sway which equilibrium is found.
    """
    order = np.lexsort((edges.max(axis=1).round(_DECIMALS), -floors))
    is_copy = np.abs(edges[:, None] - edges[order][None]).max(axis=2) < 10**-_DECIMALS
    first_copies, group = np.unique(is_copy.argmax(axis=1), return_inverse=True)
    return order[first_copies], group


def _equilibrium(game: Floats) -> Floats:
    """Nashpy's equilibrium, or ours if a best reply gains against that."""
    import nashpy

    mix = np.maximum(nashpy.Game(game).linear_program()[0], 0)
    if (game @ mix).max() < TOLERANCE * mix.sum():
        return mix / mix.sum()
    return solve_matrix(game).row


def _replicator_shares(game: Floats) -> Floats:
    """[generation, agent] The replicator dynamics from even shares.

    They are integrated in logarithms, so that no step can take a share that nears 0 past it.
    """
    from scipy.integrate import solve_ivp
    from scipy.special import softmax

    def growth(_: float, logs: Floats) -> Floats:
        return game @ softmax(logs)

    times = np.linspace(0, _DURATION, GENERATIONS)
    logs = solve_ivp(growth, (0, _DURATION), np.zeros(len(game)), t_eval=times, rtol=1e-8).y
    return softmax(logs.T, axis=1)
