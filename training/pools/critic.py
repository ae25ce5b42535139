"""The critic of the method `expected`: A's expected reward in a place, if the policy plays both seats."""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from ...agents.observations import LIFE, Singles
from ...rules.position import A
from ...solver.branches import NO_GUESS
from ..learning.soap import Soap
from .outlooks import Outlooks, Places
from .pool_env import PoolEnv

_WIDTH = 64
# What is seen of a life lies between 0 and 1. These bring it to the size of the other inputs.
_LIFE_CENTRE, _LIFE_SCALE = 0.35, 5


class Critic(nn.Module):
    """It sees both lives, and the mean over a phase's stages of all else that A sees there."""

    def __init__(self, env: PoolEnv, outlooks: Outlooks) -> None:
        super().__init__()
        by_stage = np.hstack([env.engine.tables.moment_features[:, A, NO_GUESS], env.odds_inputs[:, A]])
        by_phase = csr_array((outlooks.chance, (outlooks.phase, np.arange(len(by_stage))))) @ by_stage
        standardised = (by_phase - by_phase.mean(axis=0)) / (by_phase.std(axis=0) + 0.1)
        self._phases = torch.tensor(standardised, dtype=torch.float32)

        self.of_phase = nn.Sequential(
            nn.Linear(self._phases.shape[1], _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH)
        )
        self.of_lives = nn.Linear(2 * len(LIFE), _WIDTH, bias=False)
        self.of_both = nn.Sequential(
            nn.ReLU(inplace=True),
            nn.Linear(_WIDTH, _WIDTH // 2),
            nn.ReLU(inplace=True),
            nn.Linear(_WIDTH // 2, 1),
        )
        self._optimiser = Soap(self.parameters(), betas=(0.9, 0.99))

    def forward(self, places: Places) -> Tensor:
        """[place] The log odds of A's score."""
        # A round has many sequels but few next phases, so each of those is worked out once.
        phases, which = torch.from_numpy(places.phases).unique(return_inverse=True)
        lives = (torch.from_numpy(places.lives) - _LIFE_CENTRE) * _LIFE_SCALE
        hidden = self.of_phase(self._phases[phases]).index_select(0, which)
        return self.of_both(hidden.addmm_(lives, self.of_lives.weight.T)).flatten()

    @torch.no_grad()
    def worth(self, places: Places) -> Singles:
        """[place] A's expected reward, from -1 to 1."""
        return (self(places) / 2).tanh().numpy()

    def learn(self, places: Places, rewards: Tensor, weights: Tensor, rate: float) -> None:
        """Take one step towards these expected `rewards`, each with its weight, at this learning rate."""
        scores = ((rewards + 1) / 2).clamp(0, 1)
        nn.functional.binary_cross_entropy_with_logits(self(places), scores, weights).backward()
        self._optimiser.set_rate(rate)
        self._optimiser.step()
        self._optimiser.zero_grad()
