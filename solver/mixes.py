"""Strategies as the kernels hold them: sparse, a row of cells at a time.

An **entry** is a script (or card) with a chance and a **branch**. Branch 0 is for a side without the
guess. For a guesser, branch 1 + 2g is "named move g and was told yes", 2 + 2g is "told no", and the
chance is that of naming g times that of the script.

An **option** is one pure choice for a whole round: a guess, a script for yes and a script for no.
Without the guess the two scripts are the same.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..rules.odds import Bools, Floats, Ints, Odds, sums_at
from .compiled import inlined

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

    @classmethod
    def of(cls, states: int, state: Ints, code: NDArray[np.integer], chance: Floats) -> "Mixes":
        """From entries in any order."""
        order = np.argsort(state, kind="stable")
        start = np.append(0, np.bincount(state, minlength=states).cumsum())
        return cls(start.astype(np.int32), code[order].astype(np.int16), chance[order])

    @property
    def states(self) -> Ints:
        """[entry] Its state."""
        return np.repeat(np.arange(len(self.start) - 1), np.diff(self.start))

    def take(self, states: Ints) -> "Mixes":
        """These states' mixes, numbered in the order given."""
        counts = self.start[states + 1] - self.start[states]
        start = np.append(0, counts.cumsum())
        entries = np.arange(start[-1]) + np.repeat(self.start[states] - start[:-1], counts)
        return Mixes(start.astype(np.int32), self.code[entries], self.chance[entries])

    def merged(self) -> "Mixes":
        """The same with each code once, in rising order, and no chance of 0."""
        used = self.chance > 0
        keys, place = np.unique((self.states << 2 * BITS | self.code)[used], return_inverse=True)
        codes = keys & (1 << 2 * BITS) - 1
        return Mixes.of(len(self.start) - 1, keys >> 2 * BITS, codes, sums_at(place, self.chance[used]))

    def dense(self, odds: Odds) -> Floats:
        """[state, branch, script]"""
        shape = len(self.start) - 1, 1 + 2 * odds.moves, odds.choices
        places = np.ravel_multi_index((self.states, self.code >> BITS, self.code & MASK), shape)
        return sums_at(places, self.chance, int(np.prod(shape))).reshape(shape)


def pure_mixes(options: Ints, guessing: Bools) -> Mixes:
    """One option in each state; `guessing` says where the side holds the guess."""
    guess, yes, no = options >> 2 * BITS, options >> BITS & MASK, options & MASK
    state = np.append(np.arange(len(options)), np.flatnonzero(guessing))
    code = np.append((1 + 2 * guess) * guessing << BITS | yes, ((2 + 2 * guess) << BITS | no)[guessing])
    return Mixes.of(len(options), state, code, np.ones(len(state)))


def blended(parts: Sequence[tuple[Mixes, Floats]]) -> Mixes:
    """The sum of some rows, each with a weight for every state."""
    state, code, chance = (
        np.concatenate(column)
        for column in zip(
            *((m.states, m.code, m.chance * weight[m.states]) for m, weight in parts), strict=True
        )
    )
    return Mixes.of(len(parts[0][1]), state[chance > 0], code[chance > 0], chance[chance > 0])


def even_mixes(odds: Odds, side: int) -> Mixes:
    """A row in which every legal choice is equally likely, and every guess too."""
    plans = np.zeros((odds.stages, 1 + 2 * odds.moves, odds.choices))
    even = odds.legal[side] / odds.legal[side].sum(axis=1, keepdims=True)
    guessing = odds.guesser == side
    plans[~guessing, 0], plans[guessing, 1:] = even[~guessing], even[guessing, None] / odds.moves
    stage, branch, script = np.nonzero(plans)
    cell = Mixes.of(odds.stages, stage, branch << BITS | script, plans[stage, branch, script])
    return cell.take(np.tile(np.arange(odds.stages), odds.life[1]))


def options_of(mix: Floats) -> dict[int, float]:
    """A mix, [branch, script], as chances of whole options. A guess's branches pair off in order."""
    options = {option_of(0, script, script): mix[0, script] for script in np.flatnonzero(mix[0]).tolist()}
    for guess in range(len(mix) // 2):
        yes, no = mix[1 + 2 * guess].cumsum(), mix[2 + 2 * guess].cumsum()
        edges = np.union1d(np.append(yes, 0), no)
        for low, width in zip(edges, np.diff(edges), strict=False):
            if width > 1e-14:
                scripts = (int(np.searchsorted(branch, low + width / 2)) for branch in (yes, no))
                options[option_of(guess, *scripts)] = width
    return options


@inlined
def option_of(guess: int, yes: int, no: int) -> int:
    return (guess << BITS | yes) << BITS | no


@inlined
def option_parts(option: int) -> tuple[int, int, int]:
    return option >> 2 * BITS, option >> BITS & MASK, option & MASK


@inlined
def first_move(script: int, moves: int) -> Any:
    return np.int64(np.uint32(script) // np.uint32(moves))  # a signed division is several times slower


@inlined
def opens_with(script: int, move: int, moves: int) -> bool:
    return move * moves <= script < (move + 1) * moves


@inlined
def script_against(option: int, their_script: int, moves: int) -> int:
    guess, yes, no = option_parts(option)
    return yes if opens_with(their_script, guess, moves) else no


@inlined
def is_reached(branch: int, their_script: int, moves: int) -> bool:
    """Whether an entry of this branch is played against that script."""
    return branch == 0 or opens_with(their_script, (branch - 1) >> 1, moves) == (branch & 1 == 1)
