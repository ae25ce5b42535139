"""What a noble plays where, and how much each position matters.

A long duel is sampled: each side's life is divided into **bins**, and the middle one stands for a bin.
Arrays over positions are [bin of A, bin of B, memory, stage].
"""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats, Ints, sums_at
from ...rules.position import A, B
from ...solver.branches import branch_count
from ...solver.mixes import even_mixes
from ...solver.solution import equilibrium_of
from ..grading.best_reply import BestReply
from ..nobles.blend import Blend
from ..player import Player
from .dice import shares

_BINS = 24
_STRAYING = 0.3
"""The weight of duels against a player who picks at random. They reach what a best reply avoids."""
_ANYWHERE = 1e-7


class Play(NamedTuple):
    """[position, branch, move] The chance of each first move or card, and of each second move."""

    first: Floats
    second: Floats


class Survey:
    def __init__(self, noble: Blend) -> None:
        self.duel, self.habits = noble.duel, noble.habits
        self.edges = [_edges(life) for life in self.duel.life]
        """For each side, 0 and then the highest life of each bin."""
        self.lives = [(edges[:-1] + edges[1:] + 1) // 2 for edges in self.edges]
        self.moods = np.array([self.habits.moods(life)[self.lives[B] - 1] for life in self.lives[A]])
        self.visits = self._visits(noble)
        """[position] How often it arises."""
        self.weights = self.visits * self._stakes()[:, :, None]
        """[position] That, times how much the choices can change there."""
        self.play = self.play_of(noble)

    def play_of(self, noble: Player) -> Play:
        moves, each = self.duel.odds.moves, noble.memories * self.duel.odds.stages
        states = ((self.lives[B][:, None] - 1) * each + np.arange(each)).ravel()
        branches = branch_count(len(self.duel.guesses))
        parts: tuple[list[Floats], list[Floats]] = [], []
        for life_a in self.lives[A].tolist():
            row = noble.row(life_a).take(states)
            place, choice = (row.states * branches + row.branch) * moves, row.choice
            played = divmod(choice, moves) if self.duel.guesses else (choice, choice)
            for part, move in zip(parts, played, strict=True):
                part.append(sums_at(place + move, row.chance, len(states) * branches * moves))
        return Play(*(np.reshape(part, (*self.visits.shape, branches, moves)) for part in parts))

    def _visits(self, noble: Blend) -> Floats:
        reply = BestReply(noble)
        odds, careless = reply.odds, even_mixes(reply.odds, A)
        strays = reply.method.follow(lambda life: (careless, noble.row(life)))
        visits = reply.flow.visits / reply.flow.visits.sum() + _STRAYING * strays.visits / strays.visits.sum()
        visits = np.add.reduceat(visits, self.edges[A][:-1] + 1, axis=0)
        visits = np.add.reduceat(visits, self.edges[B][:-1] + 1, axis=2) + _ANYWHERE
        by_stage = visits[:, odds.phase].transpose(0, 2, 1) * odds.chance
        return by_stage.reshape(*by_stage.shape[:2], noble.memories, -1)

    def _stakes(self) -> Floats:
        """[bin of A, bin of B, stage] The range of scores that the two choices can lead to."""
        odds, payoffs = self.duel.odds, equilibrium_of(self.duel).payoffs()
        stakes = np.zeros((len(self.lives[A]), len(self.lives[B]), odds.stages))
        for place, life_a in enumerate(self.lives[A].tolist()):
            for stage in range(odds.stages):
                legal = odds.legal[A, stage, :, None] & odds.legal[B, stage]
                matrices = payoffs.matrices(life_a, stage, self.lives[B] - 1)
                stakes[place, :, stage] = np.ptp(matrices[:, legal], axis=1)
        # Where nothing is at stake the noble must still keep its character.
        return stakes + 1e-3 * stakes.max() + 1e-12

    def truth(self, number: int, first: Floats) -> float | None:
        """How often `first[position, move]` obeys a habit that applies, in rounds without the guess."""
        urges = self.habits.urges(number)[self.moods]
        visits = self.visits * urges.any(axis=4) * (self.duel.odds.guesser < 0)
        obeyed = (first * urges).sum(axis=4)
        return float(shares(visits.ravel()) @ obeyed.ravel()) if visits.any() else None


def _edges(life: int) -> Ints:
    """One edge is at half of the life, where a duelist starts to count as hurt."""
    halves = (np.linspace(*ends, _BINS // 2 + 1) for ends in ((0, life // 2), (life // 2, life)))
    return np.unique(np.concatenate(list(halves)).round().astype(np.int64))
