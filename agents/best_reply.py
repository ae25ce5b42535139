"""The agent that beats a given one by as much as anything can."""

from functools import cached_property

import numpy as np

from ..rules.match import Reveal
from ..rules.position import A, B
from ..solver.equilibrium import Progress, check_memory
from ..solver.flow import Flow, follow
from ..solver.memory import mirrored, with_memory
from ..solver.mixes import Mixes, pure_mixes
from ..solver.model import lay_out
from ..solver.reply import Reply
from .player import Player, RowPlayer


class BestReply(RowPlayer):
    """It sits in the other seat, and keeps track of the target's finite memory from what is revealed."""

    def __init__(self, target: Player, progress: Progress | None = None) -> None:
        super().__init__(f"best-reply:to={target.name}", target.duel, 1 - target.side)
        self.target, self.memories = target, target.memories
        changes = target.next_memory if target.side == A else mirrored(target.next_memory)
        self.odds = odds = with_memory(self.duel.odds, changes)
        """The duel with the target's memory in it."""
        check_memory(odds)
        self._layout = lay_out(odds)
        reply = Reply(odds, *self._layout, self.side)
        self._options = np.zeros((odds.life[A], odds.life[B] * odds.stages), dtype=np.int32)
        for life_a in range(1, odds.life[A] + 1):
            self._options[life_a - 1] = reply.advance(life_a, target.row(life_a)).ravel()
            if progress:
                progress(life_a, odds.life[A])
        score = float(reply.values[-1, 0, -1])
        self.floor = score if target.side == A else 1 - score
        """The target's score against it."""

    def row(self, life_a: int) -> Mixes:
        guessing = np.tile(self.odds.guesser == self.side, self.odds.life[B])
        return pure_mixes(self._options[life_a - 1].astype(np.int64), guessing)

    def remember(self, memory: int, reveal: Reveal) -> int:
        return self.target.remember(memory, reveal.mirrored())

    def both_rows(self, life_a: int) -> tuple[Mixes, Mixes]:
        """A's and B's."""
        mine, theirs = self.row(life_a), self.target.row(life_a)
        return (mine, theirs) if self.side == A else (theirs, mine)

    @cached_property
    def flow(self) -> Flow:
        """Where its duels against the target go."""
        return follow(self.odds, *self._layout, self.both_rows, (*self.odds.life, 0))
