"""A network's score against a pool, from many duels rolled at once."""

from collections.abc import Sequence

import numpy as np

from ..agents.networks.learned import pruned
from ..agents.networks.network import Network
from .engine import Engine
from .setups import Setup


def sampled_score(
    network: Network, setups: Sequence[Setup], duels: int, seed: int = 0, prune: float = 0.0
) -> tuple[float, float]:
    """Roll duels of a network against the setups' opponents.

    Args:
        network: The learner.
        setups: What each duel is drawn from.
        duels: How many to roll.
        seed: For the dice and both sides' choices.
        prune: As the option of that name of the agent `ppo`.

    Returns:
        The network's mean score, and its standard error. A duel that is cut short is a draw.
    """
    rng = np.random.default_rng(seed)
    engine = Engine(setups, duels, network.history)
    engine.keep_features(network.features)
    engine.seed(rng)
    observations = engine.reset()

    # Only the first duel at each place counts. Taking the first so many to end would favour short ones.
    playing = np.arange(duels)
    scores = np.zeros(duels)
    actions = np.zeros((duels, 1), dtype=np.int64)
    while len(playing):
        cumulative = pruned(network.probabilities(observations[playing, 0]), prune).cumsum(axis=1)
        drawn = rng.random((len(playing), 1)) * cumulative[:, -1:]
        actions[playing, 0] = (cumulative < drawn).sum(axis=1)
        observations, rewards, terminated, truncated = engine.step(actions)
        scores[playing] = (rewards[playing, 0] + 1) / 2
        has_ended = terminated | truncated
        playing = playing[~has_ended[playing]]
    return float(scores.mean()), float(scores.std(ddof=1) / np.sqrt(duels))
