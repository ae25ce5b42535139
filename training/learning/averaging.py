"""The average of a policy's iterates, distilled into one network."""

import copy

import torch
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor

from ...agents.observations import Singles
from .policies import actor_of

# About so many observations are noted in an interval.
_MOST_NOTED = 40_000
_FITTING_STEPS = 300
_BATCH = 512


class Average:
    """A second network, the `student`, that learns to play as `policy` has played on average."""

    def __init__(self, policy: BasePolicy) -> None:
        self._actor = actor_of(policy)
        self._is_greedy = isinstance(policy, DQNPolicy)
        self.student = copy.deepcopy(self._actor)
        self._noted: list[tuple[Tensor, Tensor]] = []

    @torch.no_grad()
    def note(self, observations: Singles, rollouts: int) -> None:
        """Take down the policy's mixes for some of `observations`, in one of an interval's `rollouts`."""
        seen = torch.as_tensor(observations[: max(_MOST_NOTED // rollouts, 2)])
        outputs = self._actor(seen)
        if self._is_greedy:
            mixes = torch.eye(outputs.shape[1])[outputs.argmax(dim=1)]
        else:
            mixes = outputs.softmax(dim=1)
        self._noted.append((seen, mixes))

    def absorb(self, interval: int) -> None:
        """Fit the student to a mean of itself and the interval that has just ended, counted from 1."""
        if not self._noted:
            return
        seen, played = (torch.cat(column) for column in zip(*self._noted, strict=True))
        self._noted = []
        # An even mean would take 1 / interval. This share makes later intervals weigh more.
        share = min(3 / (interval + 2), 1)
        with torch.no_grad():
            targets = self.student(seen).softmax(dim=1).lerp(played, share)

        optimiser = torch.optim.Adam(self.student.parameters(), 3e-3 / interval**0.5)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _FITTING_STEPS)
        for batch in torch.randint(len(seen), (_FITTING_STEPS, _BATCH)):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(self.student(seen[batch]), targets[batch]).backward()
            optimiser.step()
            schedule.step()
