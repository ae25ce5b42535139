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
from ...solver.branches import NO_GUESS, branch_count
from ...solver.mixes import Entry
from ...solver.progress import Progress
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

    def sample(self, a: Player, b: Player, progress: Progress | None = None) -> Sampled:
        """The score of `a` against `b`. Raises InputError if either agent fails."""
        length, count = self._series_length, self._series_count
        results = np.zeros((count, length, 2))
        for series in range(count):
            players = a.fresh(), b.fresh()
            for duel in range(length):
                results[series, duel] = self._duel(players, f"{self._seed} {series} {duel}")
                if progress:
                    progress(series * length + duel + 1, count * length)
        estimates, scores = results.mean(axis=1).T
        return Sampled(float(np.clip(estimates.mean(), 0, 1)), _error(estimates), _error(scores))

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
            estimate += self._mean(payoffs, seats[A].drawn_from, seats[B].drawn_from) - value
            match.play(match.choices(plans))
            for seat, reveal in zip(seats, match.reveals or (), strict=True):
                seat.learn(position, reveal)
        return estimate, match.score

    def _stage_at(self, position: Position) -> tuple[Floats, float]:
        stage = self.solution.stage_at(position)
        return stage.payoffs, stage.value

    def _mean(self, payoffs: Floats, of_a: list[Entry], of_b: list[Entry]) -> float:
        """The mean of a round's `payoffs` under A's mix and B's."""
        if of_a[0].branch == of_b[0].branch == NO_GUESS:
            return float(self._dense(of_a, 1)[NO_GUESS] @ payoffs @ self._dense(of_b, 1)[NO_GUESS])
        branches = branch_count(self.solution.duel.odds.moves)
        return float((meeting_odds(self._dense(of_a, branches), self._dense(of_b, branches)) * payoffs).sum())

    def _dense(self, entries: list[Entry], branches: int) -> Floats:
        """[branch, choice] The mix with these entries."""
        choices = len(self.solution.duel.choices)
        # One number at a time, a list is much quicker to add to than an array.
        chances = [0.0] * (branches * choices)
        for branch, choice, chance in entries:
            chances[branch * choices + choice] += chance
        return np.array(chances).reshape(branches, choices)


def _error(samples: Floats) -> float:
    """The standard error of their mean."""
    return float(samples.std(ddof=1) / np.sqrt(len(samples)))
