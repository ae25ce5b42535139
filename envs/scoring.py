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
    """The mean score and its standard error. Each place plays one duel, so short ones are not favoured.

    `prune` is as the agent's option of that name.
    """
    engine, rng = Engine(setups, duels, network.history), np.random.default_rng(seed)
    engine.keep_features(network.features)
    engine.seed(rng)
    observations, scores, playing = engine.reset(), np.zeros(duels), np.arange(duels)
    actions = np.zeros((duels, 1), dtype=np.int64)
    while len(playing):
        chances = pruned(network.probabilities(observations[playing, 0]), prune).cumsum(axis=1)
        actions[playing, 0] = (chances < rng.random((len(playing), 1)) * chances[:, -1:]).sum(axis=1)
        observations, rewards, terminated, truncated = engine.step(actions)
        scores[playing] = (rewards[playing, 0] + 1) / 2
        playing = playing[~(terminated | truncated)[playing]]
    return float(scores.mean()), float(scores.std(ddof=1) / np.sqrt(duels))
