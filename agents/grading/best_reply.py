"""The agent that beats a given one by as much as anything can."""

from functools import cached_property

from ...rules.match import Reveal
from ...rules.position import A
from ...solver.dispatch import method_for
from ...solver.equilibrium import Progress
from ...solver.flow import Flow
from ...solver.memory import mirrored
from ...solver.mixes import Mixes
from ..player import Player, RowPlayer


class BestReply(RowPlayer):
    """It sits in the other seat, and keeps track of the target's finite memory from what is revealed."""

    def __init__(self, target: Player, progress: Progress | None = None) -> None:
        super().__init__(f"best-reply:to={target.name}", target.duel, 1 - target.side)
        self.target, self.memories = target, target.memories
        changes = target.next_memory if target.side == A else mirrored(target.next_memory)
        self.method = method_for(self.duel.odds).with_memory(changes)
        self.odds = self.method.odds
        """The duel with the target's memory in it."""
        values, self._row = self.method.best_reply(self.side, target.row, progress)
        score = float(values[-1, 0, -1])
        self.floor = score if target.side == A else 1 - score
        """The target's score against it."""

    def row(self, life_a: int) -> Mixes:
        return self._row(life_a)

    def remember(self, memory: int, reveal: Reveal) -> int:
        return self.target.remember(memory, reveal.mirrored())

    def both_rows(self, life_a: int) -> tuple[Mixes, Mixes]:
        """A's and B's."""
        mine, theirs = self.row(life_a), self.target.row(life_a)
        return (mine, theirs) if self.side == A else (theirs, mine)

    @cached_property
    def flow(self) -> Flow:
        """Where its duels against the target go."""
        return self.method.follow(self.both_rows)
