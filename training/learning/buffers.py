"""Advantages for a round that takes two steps."""

from typing import Any

import numpy as np
from stable_baselines3.common.buffers import RolloutBuffer
from torch import Tensor


class RoundBuffer(RolloutBuffer):
    """One-step advantages, which have the least dice in them, but carried across a step of waiting.

    A seat that waits for the guesser does not see its own choice, so a value there cannot judge it.
    """

    def __init__(self, *args: Any, waiting: int, **kwargs: Any) -> None:
        """`waiting` is that feature's place in an observation."""
        super().__init__(*args, **kwargs)
        self._waiting = waiting

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        """Add each waiting step's advantage to the step before it, whose choice earned it."""
        super().compute_returns_and_advantage(last_values, dones)
        waiting = self.observations[:, :, self._waiting] > 0
        # With a `gae_lambda` above 0, that share of it has been added already.
        self.advantages[:-1] += self.gamma * (1 - self.gae_lambda) * self.advantages[1:] * waiting[1:]
        self.returns = self.advantages + self.values
        # The action of a waiting step is ignored, so there is nothing to learn about it.
        self.advantages[waiting] = 0
