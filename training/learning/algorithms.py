"""The three algorithms, set up for these duels: many short episodes, and rewards that are mostly dice."""

from collections.abc import Callable
from typing import Any

import numpy as np
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from torch import nn

from ...agents.observations import Singles
from ..pools.algorithm import ExpectedPPO
from ..pools.pool_env import PoolEnv
from ..settings import Settings
from ..tuning import Tuning
from ..vec_env import DuelVecEnv
from .buffers import RoundBuffer
from .policies import MagnetPolicy, QuickPolicy, Standardised

# A short run uses fewer environments at once, so that it still makes about so many updates.
_LEAST_ROLLOUTS = 500
_LEAST_EXPECTED_ROLLOUTS = 200
_ROLLOUT_STEPS = 2
_MOST_ENVIRONMENTS = {"ppo": 2048, "a2c": 512, "dqn": 64}
_LEARNING_RATE = 2.5e-3
# The most of the way to the policy that the magnet moves in a rollout. One that keeps up damps nothing.
_QUICKEST_MAGNET = 0.045
# The kept weights are a mean over about the last sixth of the run so far.
_MEAN_WINDOW = 6
# The weight of entropy at the start and at the end, where there is no magnet.
_ENTROPY = (0.03, 0.003)
_SAMPLE_STEPS = 30


def environments_at_once(settings: Settings) -> int:
    """How many environments a run steps together. It is a multiple of 16."""
    is_expected = settings.method == "expected"
    steps_of_each = _LEAST_EXPECTED_ROLLOUTS if is_expected else _LEAST_ROLLOUTS * _ROLLOUT_STEPS
    fitting = (settings.steps or 0) // steps_of_each
    return min(max(fitting // 16 * 16, 16), _MOST_ENVIRONMENTS[settings.algorithm])


def new_algorithm(settings: Settings, env: DuelVecEnv, seed: int) -> BaseAlgorithm:
    """An untrained model of the settings' algorithm. Its inputs are scaled by random play in `env`."""
    sample = _random_observations(env, seed)
    if isinstance(env, PoolEnv):
        return ExpectedPPO(env, settings.width or 0, sample, seed, settings.hyperparameters)
    options: dict[str, Any] = {
        "env": env,
        "gamma": 1.0,
        "seed": seed,
        "device": "cpu",
        "policy_kwargs": {
            "net_arch": [settings.width] * 2,
            "activation_fn": nn.ReLU,
            "features_extractor_class": Standardised,
            "features_extractor_kwargs": {"sample": sample},
        },
    }
    if settings.algorithm == "dqn":
        options |= {
            "learning_rate": 1e-3,
            "buffer_size": min(settings.steps or 0, 200_000) + env.num_envs,
            "learning_starts": 0,
            "batch_size": 256,
            "train_freq": 2,
            "target_update_interval": 100 * env.num_envs,
            "exploration_fraction": 0.3,
        }
        return DQN("MlpPolicy", **_tuned(options, settings))

    policy = MagnetPolicy if settings.method == "magnet" else QuickPolicy
    # Adam gets no momentum. That is a lag, and in a game a lag feeds the cycle of best replies.
    options["policy_kwargs"]["optimizer_kwargs"] = {"betas": (0.0, 0.99), "eps": 1e-8}
    # Advantages are not normalised, so that the pull and the entropy stay in units of reward.
    options |= {"n_steps": _ROLLOUT_STEPS, "gae_lambda": 0.0, "normalize_advantage": False}
    if "waiting" in env.observation_names:
        column = env.observation_names.index("waiting")
        options |= {"rollout_buffer_class": RoundBuffer, "rollout_buffer_kwargs": {"waiting": column}}
    if settings.algorithm == "a2c":
        return A2C(
            policy, use_rms_prop=False, **_tuned(options | {"learning_rate": _LEARNING_RATE / 2}, settings)
        )
    # There is one update on each rollout. A second would answer an opponent who has already moved on.
    rollout = env.num_envs * settings.hyperparameters.get("n_steps", _ROLLOUT_STEPS)
    options |= {"learning_rate": _LEARNING_RATE, "n_epochs": 1, "batch_size": rollout}
    return PPO(policy, **_tuned(options, settings))


def _tuned(options: dict[str, Any], settings: Settings) -> dict[str, Any]:
    """The usual options with the user's own over them. The learning rate falls from the one given."""
    options = options | settings.hyperparameters
    return options | {"learning_rate": _falling(options["learning_rate"])}


def anneal(model: Any, settings: Settings, tuning: Tuning) -> None:
    """Make the model explore less as its run goes on, and let its magnet follow. Call it once a rollout."""
    if settings.algorithm == "dqn" or isinstance(model, ExpectedPPO):
        return
    steps = settings.steps or 1
    share_left = max(1 - model.num_timesteps / steps, 0)
    first, last = tuning.pull if isinstance(model.policy, MagnetPolicy) else _ENTROPY
    model.ent_coef = settings.hyperparameters.get("ent_coef", last * (first / last) ** share_left)
    if isinstance(model.policy, MagnetPolicy):
        model.policy.evenness = 0.1 * share_left**2 + tuning.evenness
        rollouts = steps / (model.n_envs * model.n_steps)
        rollouts_done = rollouts * (1 - share_left)
        model.policy.follow(
            magnet_share=min(tuning.catch_ups / rollouts, _QUICKEST_MAGNET),
            mean_share=_MEAN_WINDOW / (_MEAN_WINDOW + rollouts_done),
        )


def _falling(rate: float) -> Callable[[float], float]:
    """A learning rate that falls in a straight line, from `rate` to 2% of it."""
    return lambda share_left: rate * (0.02 + 0.98 * max(share_left, 0))


def _random_observations(env: DuelVecEnv, seed: int) -> Singles:
    rng = np.random.default_rng(seed)
    env.seed(seed)
    seen = [env.reset()]
    for _ in range(_SAMPLE_STEPS):
        observations, *_ = env.step(rng.integers(env.engine.choices, size=env.num_envs))
        seen.append(np.asarray(observations))
    return np.concatenate(seen)
