"""What a noble plays where, and how much each position matters.

A long duel is sampled: each side's life is divided into **bins**, and the middle life stands for its bin.
In the shapes of arrays, [position] is short for [bin of A, bin of B, memory, stage].
"""

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.position import NOBODY, A, B
from ...solver.branches import YES_BRANCHES
from ...solver.method import Method
from ...solver.mixes import Mixes, Strategy, even_mixes
from ...solver.progress import Progress, split
from ...solver.solution import equilibrium_of
from ...solver.threads import side_by_side
from ..nobles.styled import Styled
from ..player import Player
from .dice import shares

_BINS = 24
# The weight of duels against a player who picks at random. They reach positions that a best reply avoids.
_RANDOM_PLAYER_WEIGHT = 0.3
# Added to the visits of every position, so that a row which neither player reaches is still filled in.
_LEAST_VISITS = 1e-7
# Added to every position's stakes, as a share of the highest. Where nothing is at stake, the noble must still
# keep its character.
_LEAST_STAKES = 1e-3


class Survey:
    """The positions of one noble's duel.

    Args:
        noble: It plays B.
        method: The solver's method for the duel, with the noble's memory in it.
        progress: Is told how far the work has come.

    Attributes:
        edges: For each side, 0 and then the highest life of each bin.
        lives: For each side, the life that stands for each bin.
        moods: [bin of A, bin of B] The mood, as `Habits.moods` numbers it.
        visits: [position] How often it arises.
        weights: [position] Its visits, times how much the choices there can change the score.
        play: `play_of` the noble itself.
    """

    def __init__(self, noble: Styled, method: Method, progress: Progress | None = None) -> None:
        self.duel = noble.duel
        self.habits = noble.habits
        self.edges = [_edges(life) for life in self.duel.life]
        self.lives = [(edges[:-1] + edges[1:] + 1) // 2 for edges in self.edges]
        self.moods = np.array([self.habits.moods(life)[self.lives[B] - 1] for life in self.lives[A]])
        self.visits = self._visits(noble, method, progress)
        self.weights = self.visits * self._stakes()[:, :, None]
        self.play = self.play_of(noble)

    def play_of(self, agent: Player) -> Floats:
        """[position, branch, slot, move] The chance that an agent with the noble's memory plays each move."""
        duel = self.duel
        states_per_life = agent.memories * duel.odds.stages
        states = ((self.lives[B][:, None] - 1) * states_per_life + np.arange(states_per_life)).ravel()
        most_moves = max(len(slot.moves) for slot in duel.slots)
        # [choice, slot and move] 1 where the choice fills the slot with the move.
        has_move = np.eye(most_moves)[duel.choice_moves].reshape(len(duel.choices), -1)
        play = np.array(
            [agent.row(life_a).take(states).dense(duel.odds) @ has_move for life_a in self.lives[A].tolist()]
        )
        return play.reshape(*self.visits.shape, -1, len(duel.slots), most_moves)

    def naming(self, play: Floats) -> Floats:
        """[move] The weight with which some play names each move, when it holds the guess."""
        return np.einsum("abms,abmsgc->g", self.weights, play[..., YES_BRANCHES, 0, :])

    def truth(self, habit: int, openings: Floats) -> float | None:
        """How often a habit is obeyed where it applies, in rounds without the guess.

        Args:
            habit: Its number in the style.
            openings: [position, move] The chance of each opening move.

        Returns:
            A share from 0 to 1, or None if the habit never applies.
        """
        urges = self.habits.urges(habit)[self.moods]
        visits = self.visits * urges.any(axis=-1) * (self.duel.odds.guesser == NOBODY)
        obeyed = (openings * urges).sum(axis=-1)
        return float(shares(visits.ravel()) @ obeyed.ravel()) if visits.any() else None

    def _visits(self, noble: Styled, method: Method, progress: Progress | None) -> Floats:
        """[position] How often it arises, against a best reply and against random play."""
        odds = method.odds
        # Random play reaches every state of the memory, so it is the slowest to follow.
        replying, following_reply, following_random = split(progress, [1, 1, 3])

        def visits_of(player: Strategy, report: Progress) -> Floats:
            def rows(life_a: int) -> tuple[Mixes, Mixes]:
                report(odds.life[A] - life_a + 1, odds.life[A])
                return player(life_a), noble.row(life_a)

            return method.follow(rows).visits

        def against_reply() -> Floats:
            _, reply = method.best_reply(A, noble.row, replying)
            return visits_of(reply, following_reply)

        def against_random() -> Floats:
            random_mixes = even_mixes(odds, A)
            return visits_of(lambda _: random_mixes, following_random)

        by_reply, by_random = side_by_side([against_reply, against_random], method.threads)
        # These are [life of A, phase, life of B], and the phases include the noble's memory.
        visits = by_reply / by_reply.sum() + _RANDOM_PLAYER_WEIGHT * by_random / by_random.sum()
        visits = np.add.reduceat(visits, self.edges[A][:-1] + 1, axis=0)
        visits = np.add.reduceat(visits, self.edges[B][:-1] + 1, axis=2) + _LEAST_VISITS
        by_stage = visits[:, odds.phase].transpose(0, 2, 1) * odds.chance
        return by_stage.reshape(*by_stage.shape[:2], noble.memories, -1)

    def _stakes(self) -> Floats:
        """[bin of A, bin of B, stage] The range of scores that the two choices can lead to."""
        odds, payoffs = self.duel.odds, equilibrium_of(self.duel).payoffs()
        stakes = np.zeros((len(self.lives[A]), len(self.lives[B]), odds.stages))
        for bin_a, life_a in enumerate(self.lives[A].tolist()):
            for stage in range(odds.stages):
                legal = odds.legal[A, stage, :, None] & odds.legal[B, stage]
                matrices = payoffs.matrices(life_a, stage, self.lives[B] - 1)
                stakes[bin_a, :, stage] = np.ptp(matrices[:, legal], axis=1)
        # The last term keeps the weights above 0 in a duel whose result is settled.
        return stakes + _LEAST_STAKES * stakes.max() + 1e-12


def _edges(life: int) -> Ints:
    """The edges of a side's bins. One is at half of the life, where a duelist starts to count as hurt."""
    lower = np.linspace(0, life // 2, _BINS // 2 + 1)
    upper = np.linspace(life // 2, life, _BINS // 2 + 1)
    return np.unique(np.concatenate([lower, upper]).round().astype(np.int64))
