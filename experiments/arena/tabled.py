"""An agent whose rows are worked out once, since it meets every other agent with the same ones."""

from functools import cache

from ...agents.player import Player, RowPlayer, state_in_row
from ...agents.user import UserPlayer
from ...agents.view import View
from ...solver.mixes import Entry, Mixes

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

    def entries(self, view: View) -> list[Entry]:
        key = view.position, view.memory
        if key not in self._entries:
            life_a, life_b, stage = self.duel.locate(view.position)
            state = state_in_row(self, life_b, view.memory, stage)
            row = self.row(life_a)
            # For one state, a slice is several times quicker than `take`.
            span = slice(row.start[state], row.start[state + 1])
            self._entries[key] = row._replace(code=row.code[span], chance=row.chance[span]).entries()
        return self._entries[key]


def tabled(player: Player, players: int) -> Player:
    """The `player` with its rows kept, if it has rows and there is room for those of so many `players`."""
    fits = player.duel.odds.states * player.memories * players <= _MOST_STATES
    # A user's own agent is still told of every duel and round.
    return Tabled(player) if player.gradable and fits and not isinstance(player, UserPlayer) else player
