"""An agent through one duel: it draws its plans, and keeps its memory."""

from random import Random

from ..rules.dice import Roller
from ..rules.match import Plan, Reveal
from ..rules.position import Position
from ..solver.mixes import BITS, MASK
from .player import Player
from .view import View


def seeded_roller(rng: Random) -> Roller:
    # Only `random()` is sure to give the same numbers in every version of Python.
    return lambda side, purpose, sides: 1 + int(rng.random() * sides)


class Seat:
    def __init__(self, player: Player, rng: Random) -> None:
        self.player, self._rng, self.memory = player, rng, 0
        self.drawn_from: list[tuple[int, float]] = []
        """The entries of the last plan."""
        player.new_duel()

    def view(self, position: Position) -> View:
        return View(self.player.duel, self.player.side, position, memory=self.memory)

    def commit(self, position: Position) -> Plan:
        """Draw the whole round's plan, both answers to a guess included, before the other side chooses."""
        entries = self.drawn_from = self.player.entries(self.view(position))
        first = self._draw(entries)
        if first >> BITS == 0:
            return Plan.plain(first)
        guess = ((first >> BITS) - 1) // 2
        yes, no = (self._draw([e for e in entries if e[0] >> BITS == 2 * guess + told]) for told in (1, 2))
        return Plan(guess, yes & MASK, no & MASK)

    def learn(self, position: Position, reveal: Reveal) -> None:
        """`position` is where the round began."""
        self.player.observe(self.view(position), reveal)
        self.memory = self.player.remember(self.memory, reveal)

    def _draw(self, entries: list[tuple[int, float]]) -> int:
        codes, chances = zip(*entries, strict=True)
        return self._rng.choices(codes, chances)[0]
