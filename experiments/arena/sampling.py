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
    score: float
    error: float
    plain_error: float
    """What the standard error would be from counting the same duels' results."""


class Sampler:
    """Every pair is given the same dice. An agent keeps its memory through a `series` of duels."""

    def __init__(self, solution: Solution, duels: int, series: int, seed: int | str) -> None:
        self.solution, self._series, self._seed = solution, series, seed
        self._samples = max(duels // series, 2)
        self._stage = lru_cache(maxsize=4096)(self._stage_at)

    def sample(self, a: Player, b: Player) -> Sampled:
        results = np.zeros((self._samples, self._series, 2))
        for sample, series in enumerate(results):
            players = a.fresh(), b.fresh()
            series[:] = [self._duel(players, f"{self._seed} {sample} {n}") for n in range(self._series)]
        means = results.mean(axis=1)
        errors = means.std(axis=0, ddof=1) / np.sqrt(len(means))
        return Sampled(float(np.clip(means[:, 0].mean(), 0, 1)), *errors.tolist())

    def _duel(self, players: tuple[Player, Player], seed: str) -> tuple[float, float]:
        """The estimate, and the real score."""
        duel, estimate = self.solution.duel, self.solution.value
        match, limit = Match(duel, random_faces(Random(f"dice {seed}"))), round_limit(duel)
        seats = [Seat(player, Random(f"{player.side} {seed}")) for player in players]
        while match.score is None:
            position = match.position
            if match.rounds == limit:
                return estimate + DRAW - self._stage(position)[1], DRAW
            plans = seats[A].commit(position), seats[B].commit(position)
            payoffs, value = self._stage(position)
            estimate += (meeting_odds(*map(self._dense, seats)) * payoffs).sum() - value
            match.play(match.choices(plans))
            for seat, reveal in zip(seats, match.reveals or (), strict=True):
                seat.learn(position, reveal)
        return estimate, match.score

    def _stage_at(self, position: Position) -> tuple[Floats, float]:
        stage = self.solution.stage_at(position)
        return stage.payoffs, stage.value

    def _dense(self, seat: Seat) -> Floats:
        odds = self.solution.duel.odds
        plan = np.zeros((branch_count(odds.moves), odds.choices))
        for branch, choice, chance in seat.drawn_from:
            plan[branch, choice] += chance
        return plan
