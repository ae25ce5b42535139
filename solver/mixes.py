"""Strategies as the kernels hold them: sparse, a row of cells at a time.

An **entry** is a script (or card) with a chance and a **branch**. Branch 0 is for a side without the
guess. For a guesser, branch 1 + 2g is "named move g and was told yes", 2 + 2g is "told no", and the
chance is that of naming g times that of the script.

An **option** is one pure choice for a whole round: a guess, a script for yes and a script for no.
Without the guess the two scripts are the same.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..rules.odds import Floats
from .compiled import inner

BITS = 6
MASK = (1 << BITS) - 1


class Mixes(NamedTuple):
    """One side's mixes in a row. The state of B's life j and stage s is `(j - 1) * stages + s`."""

    start: NDArray[np.int32]
    """[state + 1] Where each state's entries start."""
    code: NDArray[np.int16]
    """[entry] `branch << BITS | script`. A code may come more than once; its chances add up."""
    chance: Floats

    @classmethod
    def empty(cls, states: int, entries: int) -> "Mixes":
        return cls(np.zeros(states + 1, np.int32), np.empty(entries, np.int16), np.empty(entries))

    def trimmed(self) -> "Mixes":
        end = self.start[-1]
        return Mixes(self.start.copy(), self.code[:end].copy(), self.chance[:end].copy())

    def dense(self, state: int, moves: int, choices: int) -> Floats:
        """[branch, script] The chances in one state."""
        entries = slice(self.start[state], self.start[state + 1])
        table = np.zeros((1 + 2 * moves, choices))
        np.add.at(table, (self.code[entries] >> BITS, self.code[entries] & MASK), self.chance[entries])
        return table


@inner
def option_of(guess: int, yes: int, no: int) -> int:
    return (guess << BITS | yes) << BITS | no


@inner
def option_parts(option: int) -> tuple[int, int, int]:
    return option >> 2 * BITS, option >> BITS & MASK, option & MASK


@inner
def opens_with(script: int, move: int, moves: int) -> bool:
    return move * moves <= script < (move + 1) * moves


@inner
def script_against(option: int, their_script: int, moves: int) -> int:
    guess, yes, no = option_parts(option)
    return yes if opens_with(their_script, guess, moves) else no


@inner
def is_reached(branch: int, their_script: int, moves: int) -> bool:
    """Whether an entry of this branch is played against that script."""
    return branch == 0 or opens_with(their_script, (branch - 1) >> 1, moves) == (branch & 1 == 1)
