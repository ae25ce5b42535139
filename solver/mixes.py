"""Strategies, held sparsely, a row of states at a time.

A **mix** is one side's chances in one state. It is a list of **entries**, each a branch (see `branches`), a
choice and a chance. A side without the guess has only the branch NO_GUESS. For a guesser, an entry's chance
is that of naming the move times that of the choice after the answer, so the chances on the yes branches add
up to 1, and so do those on the no branches.

A **plan** is one pure way to play a whole round: a guess, a choice for yes and a choice for no. Without the
guess, the first is 0 and the two choices are the same.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..rules.odds import Bools, Floats, Ints, Odds, sums_at
from .branches import NO_BRANCHES, NO_GUESS, YES_BRANCHES, branch_count, branch_of
from .jit import inlined
from .packing import MAX_BRANCHES, MAX_CHOICES, branch_in, choice_in, code_of

Plan = tuple[int, int, int]
"""The move to name, the choice after a yes, and the choice after a no."""

_CODES = MAX_BRANCHES * MAX_CHOICES
_ROUNDING = 1e-14


class Entry(NamedTuple):
    """One part of a mix."""

    branch: int
    choice: int
    chance: float


class Mixes(NamedTuple):
    """One side's mixes in some states, which are numbered from 0.

    In a **row**, which is every state with one life of A, the state of B's life j and stage s is
    `(j - 1) * stages + s`. A branch and choice may come twice in a state; their chances then add up.
    Make one with `of`, `from_dense`, `pure_mixes` or `even_mixes`, and not from its fields.
    """

    start: NDArray[np.int32]
    """[state + 1] Where each state's entries start. The last is the number of entries."""
    code: NDArray[np.int16]
    """[entry] Its branch and choice, packed. Outside the solver, read `branch` and `choice`."""
    chance: Floats
    """[entry] Its chance."""

    @classmethod
    def of(cls, states: int, state: Ints, branch: ArrayLike, choice: ArrayLike, chance: Floats) -> "Mixes":
        """The mixes of so many `states`, from each entry's state, branch, choice and chance, in any order.

        `branch` may be one number for all the entries.
        """
        order = np.argsort(state, kind="stable")
        start = np.append(0, np.bincount(state, minlength=states).cumsum())
        code = code_of(np.asarray(branch, dtype=np.int64), np.asarray(choice, dtype=np.int64))
        return cls(start.astype(np.int32), code[order].astype(np.int16), chance[order])

    @classmethod
    def from_dense(cls, chances: Floats) -> "Mixes":
        """The mixes with the `chances[state, branch, choice]`. This is the inverse of `dense`."""
        state, branch, choice = np.nonzero(chances)
        return cls.of(len(chances), state, branch, choice, chances[state, branch, choice])

    @classmethod
    def joined(cls, parts: Sequence["Mixes"]) -> "Mixes":
        """The states of all the `parts`, one part after another."""
        counts = np.concatenate([[0], *(part.start[1:] - part.start[:-1] for part in parts)])
        code = np.concatenate([part.code for part in parts])
        return cls(counts.cumsum().astype(np.int32), code, np.concatenate([part.chance for part in parts]))

    @classmethod
    def empty(cls, states: int, entries: int) -> "Mixes":
        """Room for so many states and entries, for a kernel to fill with `set_entry`. Trim it afterwards."""
        return cls(np.zeros(states + 1, np.int32), np.empty(entries, np.int16), np.empty(entries))

    def trimmed(self, *, copy: bool = True) -> "Mixes":
        """These mixes without the room that no state uses. Without `copy`, they share its memory."""
        end = self.start[-1]
        arrays = self.start, self.code[:end], self.chance[:end]
        return Mixes._make(array.copy() if copy else array for array in arrays)

    def for_kernel(self) -> "Mixes":
        """These mixes with exactly the types that a `steady_kernel` takes on trust. Seldom is it a copy."""
        kinds = np.int32, np.int16, np.float64
        return Mixes._make(map(np.ascontiguousarray, self, kinds))

    @property
    def states(self) -> Ints:
        """[entry] Its state."""
        return np.repeat(np.arange(len(self.start) - 1), np.diff(self.start))

    @property
    def branch(self) -> Ints:
        """[entry] Its branch."""
        return branch_in(self.code)

    @property
    def choice(self) -> Ints:
        """[entry] Its choice."""
        return choice_in(self.code)

    def entries(self) -> list[Entry]:
        """The entries of all the states, in order."""
        return list(map(Entry, self.branch.tolist(), self.choice.tolist(), self.chance.tolist()))

    def only(self, state: int) -> "Mixes":
        """The mix of one state. It is several times quicker than `take`, and shares its memory."""
        first, end = self.start[state : state + 2].tolist()
        return Mixes(np.array([0, end - first], np.int32), self.code[first:end], self.chance[first:end])

    def take(self, states: Ints) -> "Mixes":
        """The mixes of these `states`, numbered in the order given."""
        counts = self.start[states + 1] - self.start[states]
        start = np.append(0, counts.cumsum())
        entries = np.arange(start[-1]) + np.repeat(self.start[states] - start[:-1], counts)
        return Mixes(start.astype(np.int32), self.code[entries], self.chance[entries])

    def merged(self) -> "Mixes":
        """The same mixes with each branch and choice once, in rising order, and with no chance of 0."""
        used = self.chance > 0
        keys, place = np.unique((self.states * _CODES + self.code)[used], return_inverse=True)
        state, code = np.divmod(keys, _CODES)
        chance = sums_at(place, self.chance[used])
        return Mixes.of(len(self.start) - 1, state, branch_in(code), choice_in(code), chance)

    def dense(self, odds: Odds) -> Floats:
        """[state, branch, choice] The chances, for a duel with these `odds`."""
        shape = len(self.start) - 1, branch_count(odds.moves), odds.choices
        places = np.ravel_multi_index((self.states, self.branch, self.choice), shape)
        return sums_at(places, self.chance, int(np.prod(shape))).reshape(shape)


Strategy = Callable[[int], Mixes]
"""One side's play of a whole duel. Given a life of A, it gives that row. Any row may be asked for again."""


@inlined
def set_entry(mixes: Mixes, entry: int, branch: int, choice: int, chance: float) -> None:
    """In a kernel, write a branch, a choice and its chance as entry number `entry` of `mixes`."""
    mixes.code[entry] = code_of(branch, choice)
    mixes.chance[entry] = chance


@inlined
def copy_entry(source: Mixes, entry: int, target: Mixes, place: int, weight: float) -> None:
    """In a kernel, write an `entry` of `source` at a `place` of `target`, with its chance times `weight`."""
    target.code[place] = source.code[entry]
    target.chance[place] = weight * source.chance[entry]


@inlined
def copy_state(source: Mixes, state: int, target: Mixes, place: int, weight: float) -> int:
    """`copy_entry` for each entry of a `state`, from that `place` on. It gives the place after the last."""
    for entry in range(source.start[state], source.start[state + 1]):
        copy_entry(source, entry, target, place, weight)
        place += 1
    return place


def pure_mixes(guess: Ints, yes: Ints, no: Ints, guessing: Bools) -> Mixes:
    """One plan in each state.

    Args:
        guess: [state] The move to name.
        yes: [state] The choice after the answer yes, or the only choice.
        no: [state] The choice after the answer no.
        guessing: [state] Whether the side holds the guess. Where it does not, only `yes` is read.
    """
    state = np.append(np.arange(len(yes)), np.flatnonzero(guessing))
    first_branch = np.where(guessing, branch_of(guess, True), NO_GUESS)
    branch = np.append(first_branch, branch_of(guess[guessing], False))
    return Mixes.of(len(yes), state, branch, np.append(yes, no[guessing]), np.ones(len(state)))


def plan_mixes(plans: Sequence[Plan], guessing: Bools) -> Mixes:
    """`pure_mixes` from a list with each state's plan."""
    guess, yes, no = np.array(plans, dtype=np.int64).T
    return pure_mixes(guess, yes, no, guessing)


def blended(parts: Sequence[tuple[Mixes, Floats]]) -> Mixes:
    """The weighted sum of mixes of the same states. Each of the `parts` is mixes and their weight[state]."""
    columns = [
        (each.states, each.branch, each.choice, each.chance * weight[each.states]) for each, weight in parts
    ]
    state, branch, choice, chance = map(np.concatenate, zip(*columns, strict=True))
    used = chance > 0
    return Mixes.of(len(parts[0][1]), state[used], branch[used], choice[used], chance[used])


def even_mixes(odds: Odds, side: int) -> Mixes:
    """A row for `side` in which every legal choice is equally likely, and every guess too."""
    even = odds.legal[side] / odds.legal[side].sum(axis=1, keepdims=True)
    guessing = odds.guesser == side
    chances = np.zeros((odds.stages, branch_count(odds.moves), odds.choices))
    chances[~guessing, NO_GUESS] = even[~guessing]
    chances[guessing, 1:] = even[guessing, None] / odds.moves
    return Mixes.from_dense(chances).take(np.tile(np.arange(odds.stages), odds.life[1]))


def plans_of(mix: Floats) -> dict[Plan, float]:
    """Chances of whole plans that amount to `mix[branch, choice]`."""
    plans = {(0, choice, choice): mix[NO_GUESS, choice] for choice in np.flatnonzero(mix[NO_GUESS]).tolist()}
    for guess, (if_yes, if_no) in enumerate(zip(mix[YES_BRANCHES], mix[NO_BRANCHES], strict=True)):
        # Lay both answers' chances along one line. Each stretch between two edges is then one plan.
        ends_yes, ends_no = if_yes.cumsum(), if_no.cumsum()
        edges = np.union1d(np.append(ends_yes, 0), ends_no)
        for low, width in zip(edges, np.diff(edges), strict=False):
            if width > _ROUNDING:
                yes, no = (int(np.searchsorted(ends, low + width / 2)) for ends in (ends_yes, ends_no))
                plans[guess, yes, no] = width
    return plans
