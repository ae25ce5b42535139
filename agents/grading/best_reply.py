"""The agent that beats a given one by as much as anything can."""

from ...rules.match import Reveal
from ...rules.position import A
from ...solver.dispatch import method_for
from ...solver.flow import Flow
from ...solver.memory import mirrored
from ...solver.mixes import Mixes
from ...solver.progress import Progress
from ..player import Player, RowPlayer


class BestReply(RowPlayer):
    """The best reply to an agent, in the other seat. It tracks that agent's memory from what is revealed.

    Args:
        target: An agent that is `gradable`.
        progress: Is told how far the work has come.

    Attributes:
        method: The solver's method for the duel, with the target's memory in it.
        odds: That method's odds.
        values: Its value grid, when this reply meets the target.
        floor: The target's score against this reply.
    """

    def __init__(self, target: Player, progress: Progress | None = None) -> None:
        super().__init__(f"best-reply:to={target.name}", target.duel, 1 - target.side)
        self.target = target
        self.memories = target.memories
        as_a_sees_it = target.next_memory if target.side == A else mirrored(target.next_memory)
        self.method = method_for(self.duel.odds).with_memory(as_a_sees_it)
        self.odds = self.method.odds
        self.values, self._row = self.method.best_reply(self.side, target.row, progress)
        self._flow: Flow | None = None
        score_of_a = float(self.values[-1, 0, -1])
        self.floor = score_of_a if target.side == A else 1 - score_of_a

    def row(self, life_a: int) -> Mixes:
        return self._row(life_a)

    def remember(self, memory: int, reveal: Reveal) -> int:
        return self.target.remember(memory, reveal.mirrored())

    def both_rows(self, life_a: int) -> tuple[Mixes, Mixes]:
        """A's mixes and B's, wherever A has this life."""
        mine, theirs = self.row(life_a), self.target.row(life_a)
        return (mine, theirs) if self.side == A else (theirs, mine)

    @property
    def flow(self) -> Flow:
        """Where its duels against the target go."""
        return self.follow()

    def follow(self, progress: Progress | None = None) -> Flow:
        """The `flow`, which is worked out only once. `progress` is told how far that has come."""
        lives = self.duel.life[A]

        def rows(life_a: int) -> tuple[Mixes, Mixes]:
            if progress:
                progress(lives - life_a + 1, lives)
            return self.both_rows(life_a)

        if self._flow is None:
            self._flow = self.method.follow(rows)
        return self._flow
