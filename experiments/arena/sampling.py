"""The score of two agents that must be rolled, with most of the luck taken out.

A duel's score is the value at the start plus each round's change in value. The dice and the draws from
the mixes add nothing to that change on average, so each round counts only what the two mixes give away.
"""

from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from ...agents.grading.matchup import round_limit
from ...agents.player import Player
from ...agents.seat import Seat
from ...rules.match import Match
from ...rules.odds import Floats
from ...rules.position import DRAW, A, B, Position
from ...rules.rolling import random_faces
from ...solver.branches import branch_count
from ...solver.solution import Solution
from ...solver.stage import meeting_odds


class Sampled(NamedTuple):
    """An estimate of A's score.

    Attributes:
        score: The estimate.
        error: Its standard error.
        plain_error: What the standard error would be from counting the same duels' results.
    """

    score: float
    error: float
    plain_error: float


class Sampler:
    """Rolls duels between pairs of agents. Every pair is given the same dice.

    Args:
        solution: The solved duel, whose values take the luck out.
        duels: How many to roll for each pair. There are always at least two series.
        series: An agent keeps its memory through so many duels.
        seed: For the dice and the draws.
    """

    def __init__(self, solution: Solution, duels: int, series: int, seed: int | str) -> None:
        self.solution = solution
        self._series_length = series
        self._series_count = max(duels // series, 2)
        self._seed = seed
        self._stage = lru_cache(maxsize=4096)(self._stage_at)

    def sample(self, a: Player, b: Player) -> Sampled:
        """The score of `a` against `b`. Raises InputError if either agent fails."""
        estimates, scores = np.array([self._series(a, b, number) for number in range(self._series_count)]).T
        return Sampled(float(np.clip(estimates.mean(), 0, 1)), _error(estimates), _error(scores))

    def _series(self, a: Player, b: Player, number: int) -> Floats:
        """The means of `_duel` over one series."""
        players = a.fresh(), b.fresh()
        seeds = (f"{self._seed} {number} {duel}" for duel in range(self._series_length))
        return np.mean([self._duel(players, seed) for seed in seeds], axis=0)

    def _duel(self, players: tuple[Player, Player], seed: str) -> tuple[float, float]:
        """Roll one duel, and give the estimate from it and its real score."""
        duel, estimate = self.solution.duel, self.solution.value
        match, limit = Match(duel, random_faces(Random(f"dice {seed}"))), round_limit(duel)
        seats = [Seat(player, Random(f"{player.side} {seed}")) for player in players]
        while match.score is None:
            position = match.position
            payoffs, value = self._stage(position)
            if match.rounds == limit:
                # A duel that goes on for so long is called a draw, whatever its value still was.
                return estimate + DRAW - value, DRAW
            plans = seats[A].commit(position), seats[B].commit(position)
            meetings = meeting_odds(self._mix_of(seats[A]), self._mix_of(seats[B]))
            estimate += (meetings * payoffs).sum() - value
            match.play(match.choices(plans))
            for seat, reveal in zip(seats, match.reveals or (), strict=True):
                seat.learn(position, reveal)
        return estimate, match.score

    def _stage_at(self, position: Position) -> tuple[Floats, float]:
        stage = self.solution.stage_at(position)
        return stage.payoffs, stage.value

    def _mix_of(self, seat: Seat) -> Floats:
        """[branch, choice] The mix from which a seat has just drawn its plan."""
        odds = self.solution.duel.odds
        mix = np.zeros((branch_count(odds.moves), odds.choices))
        for branch, choice, chance in seat.drawn_from:
            mix[branch, choice] += chance
        return mix


def _error(samples: Floats) -> float:
    """The standard error of their mean."""
    return float(samples.std(ddof=1) / np.sqrt(len(samples)))
