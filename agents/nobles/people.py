"""Assumptions about the person who faces a noble, as agents. They are models, not measurements."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.odds import Ints
from ...rules.position import B
from ...solver.branches import NO_GUESS
from ...solver.jit import lean, steady_kernel
from ...solver.memory import mirrored
from ...solver.mixes import Mixes, copy_state, even_mixes, set_entry
from ...solver.solution import equilibrium_of
from ..player import RowPlayer
from .habits import Habits
from .watching import NO_REPLY, Watching


class Kind(NamedTuple):
    """A kind of player, who plays the equilibrium in the rounds that these shares leave over.

    Attributes:
        watching: The share of rounds in which they act on a tell, if one applies.
        careless: The share in which they choose at random.
        described: The same in words.
        name: What users are told that they are called.
    """

    watching: float
    careless: float
    described: str
    name: str


KINDS = {
    "casual": Kind(
        0.5,
        0.25,
        "acts on a tell half the time, picks at random a quarter, and otherwise plays safe",
        "casual",
    ),
    "watchful": Kind(
        1.0, 0.0, "knows the style's tells, always acts on them, and otherwise plays safe", "watchful"
    ),
    # The equilibrium often wins less than the others do, which nobody expects of a player called perfect.
    "perfect": Kind(
        0.0, 0.0, "cannot be outguessed, but ignores the tells, and so punishes no habit", "safe"
    ),
}


class Person(RowPlayer):
    """A player who faces a noble. While they hold the guess they play the equilibrium.

    Args:
        kind: One of `KINDS`.
        habits: The noble's.
        watching: The tells that they know. By default, all of them.
    """

    def __init__(self, kind: str, habits: Habits, watching: Watching | None = None) -> None:
        super().__init__(f"{kind} player", habits.duel, 1 - habits.side)
        self._kind = KINDS[kind]
        self._habits = habits
        self._watching = watching or Watching(habits)
        self._equilibrium = equilibrium_of(self.duel)
        self.memories = len(habits.recalls)

    @cached_property
    def next_memory(self) -> Ints:
        return mirrored(self._habits.next_memory)

    def row(self, life_a: int) -> Mixes:
        odds, kind = self.duel.odds, self._kind
        shape = odds.life[B], self.memories, odds.stages
        replies = self._watching.replies[life_a - 1] if kind.watching else np.full(shape, NO_REPLY, np.int16)
        perfect = self._equilibrium.rows[life_a - 1][self.side].for_kernel()
        even_entries = odds.life[B] * len(self._even.chance) if kind.careless else 0
        row = Mixes.empty(replies.size, replies.size + self.memories * (even_entries + len(perfect.chance)))
        _person_row(kind.watching, kind.careless, replies, self._even, perfect, row)
        return row.trimmed(copy=False)

    @cached_property
    def _even(self) -> Mixes:
        """Even play in each stage, with no entries where they hold the guess."""
        stages = self.duel.odds.stages
        even = even_mixes(self.duel.odds, self.side).take(np.arange(stages))
        plain = even.branch == NO_GUESS
        return Mixes.of(stages, even.states[plain], NO_GUESS, even.choice[plain], even.chance[plain])


@steady_kernel
def _person_row(
    watching: float, careless: float, replies: NDArray[np.int16], even: Mixes, perfect: Mixes, row: Mixes
) -> None:
    """Fill `row` with a person's mixes.

    Args:
        watching: As in `Kind`.
        careless: As in `Kind`.
        replies: [cell, memory, stage] The answer to the tell, or NO_REPLY.
        even: Even play in each stage, with no entries where they hold the guess.
        perfect: The equilibrium's row, which has no memory.
        row: Room for the result.
    """
    replies, even, perfect, row = lean((replies, even, perfect, row))
    cells, memories, stages = replies.shape
    state = end = 0
    for cell in range(cells):
        for memory in range(memories):
            for stage in range(stages):
                rest = 1.0
                if careless > 0 and even.start[stage] < even.start[stage + 1]:
                    end = copy_state(even, stage, row, end, careless)
                    rest -= careless
                if watching > 0 and replies[cell, memory, stage] != NO_REPLY:
                    set_entry(row, end, NO_GUESS, replies[cell, memory, stage], watching)
                    end += 1
                    rest -= watching
                if rest > 0:
                    end = copy_state(perfect, cell * stages + stage, row, end, rest)
                state += 1
                row.start[state] = end
