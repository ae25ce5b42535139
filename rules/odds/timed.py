"""The odds of a duel that stops after so many rounds, each of which has the compact form of `blows.py`.

The number of the round is part of the phase. All the rounds have the same odds, so those are held once.
"""

from dataclasses import dataclass

import numpy as np

from . import Floats, Ints, Odds, repeated
from .blows import BlowOdds


@dataclass(frozen=True, eq=False)
class TimedOdds(Odds):
    """A duel with a limit on its rounds. Rounds are numbered from 0.

    Attributes:
        each_round: The odds of the same duel without the limit. Its outcomes lead to the next round.
        round_phases: [round, phase of `each_round`] The phase that it is in this duel.
        round_stages: [round, stage of `each_round`] The stage that it is in this duel.
        final_score: [life of A, life of B] A's score if both stand after the last round. It is 0 where a life
            is 0.
    """

    each_round: BlowOdds
    round_phases: Ints
    round_stages: Ints
    final_score: Floats

    @property
    def rounds(self) -> int:
        """The most rounds that are played."""
        return len(self.round_phases)

    @property
    def final_values(self) -> Floats:
        """[life of A, phase of `each_round`, life of B] `final_score`, as the values after the last round."""
        return self.final_score[:, None].repeat(self.each_round.phases, axis=1)

    def round_of(self, stage: int) -> tuple[int, int]:
        """The round that a stage belongs to, and the stage that it is in `each_round`."""
        number, in_round = np.argwhere(self.round_stages == stage)[0].tolist()
        return number, in_round


def timed(odds: BlowOdds, rounds: int, final_score: Floats) -> TimedOdds:
    """The duel with these `odds`, stopped after so many `rounds`.

    Phase p in round r becomes the phase `r * phases + p`, and stages are numbered in the same way.

    Args:
        final_score: [life of A - 1, life of B - 1] A's score if both still stand then.
    """
    return TimedOdds(
        **vars(repeated(odds, rounds)),
        each_round=odds,
        round_phases=np.arange(rounds * odds.phases).reshape(rounds, -1),
        round_stages=np.arange(rounds * odds.stages).reshape(rounds, -1),
        final_score=np.pad(final_score, (1, 0)),
    )
