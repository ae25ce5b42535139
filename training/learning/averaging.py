"""The average of a policy's iterates, distilled into one network."""

import copy

import torch
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor

from ...agents.observations import Singles
from .policies import actor_of

_MOST_NOTED = 40_000
_FITS = 300
_BATCH = 512


class Average:
    def __init__(self, policy: BasePolicy) -> None:
        self._actor, self._greedy = actor_of(policy), isinstance(policy, DQNPolicy)
        self.student = copy.deepcopy(self._actor)
        self._noted: list[tuple[Tensor, Tensor]] = []

    @torch.no_grad()
    def note(self, observations: Singles, rollouts: int) -> None:
        """Take down what the policy now does, as one of so many rollouts in the interval."""
        seen = torch.as_tensor(observations[: max(_MOST_NOTED // rollouts, 2)])
        outputs = self._actor(seen)
        self._noted.append(
            (
                seen,
                torch.eye(outputs.shape[1])[outputs.argmax(dim=1)]
                if self._greedy
                else outputs.softmax(dim=1),
            )
        )

    def absorb(self, interval: int) -> None:
        """Fit the student to the mean of itself and the interval just ended. Later intervals weigh more."""
        if not self._noted:
            return
        seen, played = (torch.cat(column) for column in zip(*self._noted, strict=True))
        self._noted = []
        with torch.no_grad():
            targets = self.student(seen).softmax(dim=1).lerp(played, min(3 / (interval + 2), 1))
        optimiser = torch.optim.Adam(self.student.parameters(), 3e-3 / interval**0.5)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _FITS)
        for batch in torch.randint(len(seen), (_FITS, _BATCH)):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(self.student(seen[batch]), targets[batch]).backward()
            optimiser.step()
            schedule.step()
