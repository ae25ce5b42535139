"""The guess: how its answers are numbered, and which scripts give which answer.

A side that holds the guess names a move, is told whether the other's script opens with it, and then
chooses its own script. Each thing that a side can know when it chooses is a **branch**:

    0         it has named no move
    1 + 2g    it named move g, and was told yes
    2 + 2g    it named move g, and was told no

The scripts that open with each move are one run of numbers, and the runs are equally long. The kernels take
them to be `first move * moves + second move`. The functions of branches and scripts take whole numbers or
arrays of them, and kernels may call them with whole numbers.
"""

from typing import Any

import numpy as np

from ..rules.odds import Floats
from .jit import inlined

NO_GUESS = 0
"""The branch of a side that has named no move."""
YES_BRANCHES = slice(1, None, 2)
"""Picks each guess's yes, in the order of the moves, from an axis of branches."""
NO_BRANCHES = slice(2, None, 2)
"""Picks each guess's no, in the order of the moves, from an axis of branches."""


def branch_count(moves: int) -> int:
    """How many branches there are when a guess may name so many moves."""
    return 1 + 2 * moves


@inlined
def branch_of(guess: Any, told_yes: Any) -> Any:
    """The branch of a side that named the move `guess`, and was told yes or not."""
    return 2 + 2 * guess - told_yes


@inlined
def guess_of(branch: Any) -> Any:
    """The move that was named on a branch, or -1 for NO_GUESS."""
    return (branch - 1) >> 1


@inlined
def is_yes(branch: Any) -> Any:
    """Whether a branch follows the answer yes."""
    return branch & 1 == 1


@inlined
def is_no(branch: Any) -> Any:
    """Whether a branch follows the answer no."""
    return (branch != NO_GUESS) & (branch & 1 == 0)


@inlined
def first_move(script: Any, moves: int) -> Any:
    """The move that a script opens with, where there are so many `moves`."""
    # A signed division is several times slower.
    return np.int64(np.uint32(script) // np.uint32(moves))


@inlined
def opens_with(script: int, move: int, moves: int) -> bool:
    """Whether one script opens with `move`, where there are so many `moves`."""
    return move * moves <= script < (move + 1) * moves


@inlined
def is_reached(branch: int, their_script: int, moves: int) -> bool:
    """Whether a side's choice on one branch is the one that it plays against `their_script`."""
    return branch == NO_GUESS or opens_with(their_script, guess_of(branch), moves) == is_yes(branch)


def answers(moves: int, scripts: int) -> Floats:
    """[guess, answer, script] 1 where the guess gets that answer (yes, then no) from that script, else 0."""
    yes = np.arange(moves)[:, None] == np.arange(scripts) * moves // scripts
    return np.stack([yes, ~yes], axis=1).astype(np.float64)


def reaching(branches: int, scripts: int) -> Floats:
    """[branch, their script] `is_reached` as a table of 1 and 0."""
    return np.vstack([np.ones(scripts), answers(branches // 2, scripts).reshape(-1, scripts)])
