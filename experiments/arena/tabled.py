"""An agent whose rows are worked out once, since it meets every other agent with the same ones."""

from functools import cache

from ...agents.player import Player, RowPlayer
from ...agents.user import UserPlayer
from ...solver.mixes import Mixes

# A tournament keeps the rows of so many states in all. Each takes a few hundred bytes.
_MOST_STATES = 500_000


class Tabled(RowPlayer):
    """It plays as a `player` does whose memory is a table, and keeps each row that it is asked for."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.name, player.duel, player.side)
        self.memories = player.memories
        self.next_memory = player.next_memory
        self._row = cache(player.row)

    def row(self, life_a: int) -> Mixes:
        return self._row(life_a)


def tabled(player: Player, players: int) -> Player:
    """The `player` with its rows kept, if it has rows and there is room for those of so many `players`."""
    fits = player.duel.odds.states * player.memories * players <= _MOST_STATES
    # A user's own agent is still told of every duel and round.
    return Tabled(player) if player.gradable and fits and not isinstance(player, UserPlayer) else player
