"""Small numbers packed into one, as the kernels hold them. Only kernels see these.

A **code** is a branch and a choice, in 16 bits. An **option** is a packed plan: a guess, a choice for the
answer yes and a choice for the answer no. A side without the guess has the guess 0 and the same choice twice.
"""

from typing import Any

import numpy as np

from .branches import opens_with
from .jit import inlined

BITS = 9
MASK = (1 << BITS) - 1
MAX_CHOICES = 1 << BITS
MAX_BRANCHES = 1 << (15 - BITS)


@inlined
def code_of(branch: Any, choice: Any) -> Any:
    """The code of a branch and a choice, or the codes of arrays of them."""
    return branch << BITS | choice


@inlined
def branch_in(code: Any) -> Any:
    """The branch of a code, or of each in an array, as a 64-bit number."""
    return np.int64(code) >> BITS


@inlined
def choice_in(code: Any) -> Any:
    """The choice of a code, or of each in an array, as a 64-bit number."""
    return np.int64(code) & MASK


@inlined
def option_of(guess: Any, yes: Any, no: Any) -> Any:
    """The option that names `guess`, and then chooses `yes` or `no` by the answer."""
    return (guess << BITS | yes) << BITS | no


@inlined
def option_parts(option: Any) -> tuple[Any, Any, Any]:
    """An option's guess, its choice for yes and its choice for no."""
    return option >> 2 * BITS, option >> BITS & MASK, option & MASK


@inlined
def plain_choice(option: int) -> int:
    """The one choice of an option whose side does not hold the guess."""
    return option & MASK


@inlined
def script_against(option: int, their_script: int, moves: int) -> int:
    """The choice that an option makes against `their_script`, where there are so many `moves`."""
    guess, yes, no = option_parts(option)
    return yes if opens_with(their_script, guess, moves) else no
