"""An agent through one duel: it draws its plans, and keeps its memory."""

from random import Random

from ..rules.match import Plan, Reveal
from ..rules.position import Position
from ..solver.branches import NO_GUESS, branch_of, guess_of
from ..solver.mixes import Entry
from .player import Player
from .view import View


class Seat:
    """One agent in one duel, which begins when this is made.

    Attributes:
        player: The agent.
        memory: The state of its finite memory.
        drawn_from: The mix from which its last plan was drawn.
    """

    def __init__(self, player: Player, rng: Random) -> None:
        self.player = player
        self.memory = 0
        self.drawn_from: list[Entry] = []
        self._rng = rng
        player.new_duel()

    def view(self, position: Position) -> View:
        """What the agent knows in this position, before any guess."""
        return View(self.player.duel, self.player.side, position, memory=self.memory)

    def commit(self, position: Position) -> Plan:
        """Draw the whole round's plan, both answers to a guess included, before the other side chooses."""
        entries = self.drawn_from = self.player.entries(self.view(position))
        first = self._draw(entries)
        if first.branch == NO_GUESS:
            return Plan.plain(first.choice)
        guess = guess_of(first.branch)
        self.player.named(guess)
        yes, no = (
            self._draw([entry for entry in entries if entry.branch == branch_of(guess, told_yes)])
            for told_yes in (True, False)
        )
        return Plan(guess, yes.choice, no.choice)

    def learn(self, position: Position, reveal: Reveal) -> None:
        """Tell the agent how the round that began in `position` was played."""
        self.player.observe(self.view(position), reveal)
        self.memory = self.player.remember(self.memory, reveal)

    def _draw(self, entries: list[Entry]) -> Entry:
        return self._rng.choices(entries, [entry.chance for entry in entries])[0]
