"""Stable-Baselines3's PPO, with each action judged by what it could expect."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO
from torch import Tensor

from ...agents.observations import Singles
from ...solver.branches import NO_GUESS
from ..learning.mirror import renamed
from ..learning.policies import Standardised, actor_of
from .advantages import Judge
from .critic import Critic
from .outlooks import Outlooks
from .policy import PoolPolicy
from .pool_env import PoolEnv

_HIDDEN_LAYERS = 3
_BATCHES_IN_A_ROLLOUT = 2
_LEARNING_RATE = 4e-3
_CRITIC_RATE = 3e-3
# The weight of entropy at the start and at the end, as a share of a round's stake.
_ENTROPY = (0.025, 0.002)
# The kept weights are a mean over about the last twelfth of the run so far.
_MEAN_WINDOW = 12
# A duel that is less open than this may be restarted after any round, though it stays with some least chance.
_OPEN_ENOUGH = 0.4
_LEAST_CHANCE_TO_STAY = 0.2
_LEAST_OPENNESS = 0.02


class ExpectedPPO(PPO):
    """PPO's own rollouts and clipped update. Only the advantages, and the critic behind them, are other.

    A rollout is one step of each environment.

    Args:
        env: The pool.
        width: The size of each hidden layer.
        sample: Observations by which the inputs are scaled.
        seed: The seed.
        own: A user's settings of PPO. The `learning_rate` is its highest, and an `ent_coef` does not fall.

    Attributes:
        critic: It learns from the same steps as the policy.
    """

    policy: PoolPolicy  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(self, env: PoolEnv, width: int, sample: Singles, seed: int, own: Mapping[str, Any]) -> None:
        if env.twins:
            # Twins must be scaled alike, or the mirror would not be true.
            sample = np.vstack([sample, sample[:, renamed(env.observation_names, env.twins)]])
        options: dict[str, Any] = {
            "batch_size": env.num_envs // _BATCHES_IN_A_ROLLOUT,
            "n_epochs": 1,
            "normalize_advantage": False,
            **own,
        }
        rate = options.pop("learning_rate", _LEARNING_RATE)
        self._entropy = options.pop("ent_coef", None)
        super().__init__(
            PoolPolicy,
            env,
            learning_rate=lambda share_left: rate * _share_of_rate(share_left),
            n_steps=1,
            vf_coef=0.0,
            seed=seed,
            device="cpu",
            policy_kwargs={
                "pool": env,
                "widths": [width] * _HIDDEN_LAYERS,
                "features_extractor_class": Standardised,
                "features_extractor_kwargs": {"sample": sample},
            },
            **options,
        )
        self._pool = env
        self._outlooks = Outlooks(env)
        self._judge = Judge(env, lambda observations: actor_of(self.policy)(observations).softmax(dim=1))
        self.critic = Critic(env, self._outlooks)

    def train(self) -> None:
        """Judge the last step's actions, and update the policy and the critic."""
        share_left = max(self._current_progress_remaining, 0)
        first, last = _ENTROPY
        entropy = last * (first / last) ** share_left if self._entropy is None else self._entropy
        states, buffer = self._pool.before, self.rollout_buffer
        places = self._outlooks.places(states)
        worths = self.critic.worth(places)
        payoffs = torch.from_numpy(self._outlooks.payoffs(states, self.critic.worth, worths))
        # Nearer to 0 than this, the processor's arithmetic is slow.
        mixes = _by_side(self.policy.log_chances.clamp(min=-30).exp())
        judged = self._judge.judge(states, _by_side(buffer.observations[0]), mixes, payoffs, entropy)

        of_actions = judged.advantages.gather(2, _by_side(buffer.actions[0]).long())[:, :, 0]
        weights = torch.from_numpy(_openness(worths)).sqrt()[:, None] * ~judged.is_waiting
        buffer.advantages[0] = (of_actions * weights).flatten().numpy()
        super().train()
        self.policy.follow(_MEAN_WINDOW / (_MEAN_WINDOW + self.num_timesteps / self.n_envs))

        # An exploring start picks its stage evenly, and so tells the critic nothing true of the phase.
        is_fair = (states["rounds"] > 0) | (self._outlooks.chance[states["stage"]] == 1)
        counts = torch.from_numpy(is_fair & (states["branch"] == NO_GUESS)).float()
        rate = _CRITIC_RATE * (0.05 + 0.95 * share_left)
        self.critic.learn(places, torch.from_numpy(worths) + judged.gains, counts, rate)
        self._leave_settled_duels()

    def _leave_settled_duels(self) -> None:
        """Restart some of the duels that the critic thinks as good as over, since they teach little."""
        states = self._pool.engine.states
        openness = _openness(self.critic.worth(self._outlooks.places(states)))
        stays = torch.rand(len(states)).numpy() < np.maximum(openness / _OPEN_ENOUGH, _LEAST_CHANCE_TO_STAY)
        self._last_obs = self._pool.restart(~stays & (states["branch"] == NO_GUESS))


def _share_of_rate(share_left: float) -> float:
    """The learning rate warms up for a hundredth of the run, holds, and then falls to 2% of that."""
    return max(min(100 * (1 - share_left), 1, 1.3 * share_left), 0.02)


def _openness(worths: Singles) -> Singles:
    """1 where a duel is even, and nearly 0 where it is settled."""
    return np.maximum(1 - worths**2, _LEAST_OPENNESS)


def _by_side(rows: Tensor | np.ndarray) -> Tensor:
    """[duel, side, column] from [environment, column]."""
    return torch.as_tensor(rows).unflatten(0, (-1, 2))
