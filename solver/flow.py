"""Where two strategies take a duel."""

from dataclasses import dataclass

import numpy as np

from ..rules.odds import Floats


@dataclass(frozen=True, eq=False)
class Flow:
    """The exact chances of each ending, for A, and how often each position arises on the way."""

    win: float
    draw: float
    """It includes the duels that never end."""
    loss: float
    endless: float
    """The chance that the duel never ends."""
    score: float
    """A's expected score."""
    visits: Floats
    """[life of A, phase, life of B] The mean number of rounds played there. Endless play counts one lap."""

    @property
    def length(self) -> float:
        """The mean number of rounds or bouts, which is infinite if the duel may never end."""
        return np.inf if self.endless else float(self.visits.sum())
