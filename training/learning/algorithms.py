"""The three algorithms, set up for these duels: many short episodes, and rewards that are mostly dice."""

from typing import Any, NamedTuple

import numpy as np
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from torch import nn

from ...agents.observations import Singles
from ..settings import Settings
from ..vec_env import DuelVecEnv
from .buffers import RoundBuffer
from .policies import MagnetPolicy, QuickPolicy, Standardised

LEAST_ROLLOUTS = 500
"""A short run uses fewer duels at once, so that it still makes about so many updates."""
_ROUNDS = 2
_MOST_DUELS = {"ppo": 2048, "a2c": 512, "dqn": 64}
_RATE = 2.5e-3
_QUICKEST_MAGNET = 0.045
"""The most of the way that it moves in a rollout. One that keeps up with the policy damps nothing."""
_MEAN_WINDOW = 6
"""The kept weights are a mean over about the last sixth of the run so far."""
_ENTROPY = (0.03, 0.003)


class _Magnet(NamedTuple):
    pull: tuple[float, float]
    """At the start and at the end. It damps cycles best at about the size of a stage's payoffs."""
    moves: int
    """How many times in a run it catches up with the policy. Small differences of payoff need many."""
    evenness: float
    """The least share of the pull that is to even play, without which a choice can die out."""


# One bout decides more than one round does.
_MAGNETS = {"duelist": _Magnet((0.08, 0.03), 200, 0.001), "flurry": _Magnet((0.25, 0.12), 30, 0.015)}


def duels_at_once(settings: Settings) -> int:
    fitting = (settings.steps or 0) // (LEAST_ROLLOUTS * _ROUNDS)
    return min(max(fitting // 16 * 16, 16), _MOST_DUELS[settings.algorithm])


def new_algorithm(settings: Settings, env: DuelVecEnv, seed: int) -> BaseAlgorithm:
    shared: dict[str, Any] = {
        "env": env,
        "gamma": 1.0,
        "seed": seed,
        "device": "cpu",
        "policy_kwargs": {
            "net_arch": [settings.width] * 2,
            "activation_fn": nn.ReLU,
            "features_extractor_class": Standardised,
            "features_extractor_kwargs": {"sample": _sample(env, seed)},
        },
    }
    if settings.algorithm == "dqn":
        return DQN(
            "MlpPolicy",
            learning_rate=_falling(1e-3),
            buffer_size=min(settings.steps or 0, 200_000) + env.num_envs,
            learning_starts=0,
            batch_size=256,
            train_freq=2,
            target_update_interval=100 * env.num_envs,
            exploration_fraction=0.3,
            **shared,
        )
    # Momentum is a lag, and in a game a lag feeds the cycle of best replies.
    shared["policy_kwargs"]["optimizer_kwargs"] = {"betas": (0.0, 0.99), "eps": 1e-8}
    is_magnet = settings.method == "magnet"
    policy = MagnetPolicy if is_magnet else QuickPolicy
    # Raw advantages keep the pull and the entropy in units of reward.
    shared |= {"n_steps": _ROUNDS, "gae_lambda": 0.0, "normalize_advantage": False}
    if "waiting" in env.observation_names:
        place = env.observation_names.index("waiting")
        shared |= {"rollout_buffer_class": RoundBuffer, "rollout_buffer_kwargs": {"waiting": place}}
    if settings.algorithm == "a2c":
        return A2C(policy, learning_rate=_falling(_RATE / 2), use_rms_prop=False, **shared)
    # One update on each rollout: a second would answer an opponent who has already moved on.
    return PPO(policy, learning_rate=_falling(_RATE), n_epochs=1, batch_size=env.num_envs * _ROUNDS, **shared)


def anneal(model: Any, settings: Settings) -> None:
    """After each rollout: explore less as the run goes on, and let the magnet follow."""
    if settings.algorithm == "dqn":
        return
    left = max(1 - model.num_timesteps / (settings.steps or 1), 0)
    magnet = _MAGNETS[settings.variant]
    first, last = magnet.pull if isinstance(model.policy, MagnetPolicy) else _ENTROPY
    model.ent_coef = last * (first / last) ** left
    if isinstance(model.policy, MagnetPolicy):
        model.policy.evenness = 0.1 * left**2 + magnet.evenness
        rollouts = (settings.steps or 1) / (model.n_envs * _ROUNDS)
        model.policy.follow(
            min(magnet.moves / rollouts, _QUICKEST_MAGNET),
            _MEAN_WINDOW / (_MEAN_WINDOW + rollouts * (1 - left)),
        )


def _falling(rate: float) -> Any:
    return lambda left: rate * (0.02 + 0.98 * max(left, 0))


def _sample(env: DuelVecEnv, seed: int) -> Singles:
    """Observations of random play."""
    rng = np.random.default_rng(seed)
    env.seed(seed)
    seen = [env.reset()]
    seen += [np.asarray(env.step(rng.integers(env.engine.choices, size=env.num_envs))[0]) for _ in range(30)]
    return np.concatenate(seen)
