"""Rounding a card's chances to faces, so that its exact floor stays near the noble's.

Only two kinds of change are tried, and both keep the noble's character: leaning every row a little towards
the pure style or towards perfect play, and moving a few faces within one roll.
"""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats, Ints
from ...solver.threads import side_by_side
from .dice import as_faces

# The furthest that the rows lean, as a share of the way, and the steps of bisection that find how far.
_MOST_LEAN = 0.4
_LEAN_STEPS = 7
# By die: how many faces one shift moves.
_SHIFT = {100: 2, 6: 1}
# By die: shifts keep every entry less than so many faces from its fitted chance.
_MOST_DRIFT = {100: 6, 6: 1}
# Shifts leave alone a row with a smaller share of the weight, and an entry with fewer faces before rounding.
_LEAST_ROW_SHARE = 0.01
_LEAST_FACES = 0.05


class _Shift(NamedTuple):
    """A move of faces from one entry of a roll to another."""

    row: int
    slot: int
    giver: int
    taker: int


class Tuner:
    """A local search for the faces of one card.

    Args:
        floor_of: Grades `faces[row, slot, entry]`.
        wanted: The floor to aim for.
        tolerance: The search stops once the floor is this near.
        die: The number of faces.
        trials: The most sets of faces to grade. It limits work rather than time, so the result is repeatable.
        threads: With more than one, the trial that is likely to come next is graded beside the one in hand.
            It counts only if the search does come to it, so the result is the same.
    """

    def __init__(
        self,
        floor_of: Callable[[Ints], float],
        wanted: float,
        tolerance: float,
        die: int,
        trials: int,
        threads: int = 1,
    ) -> None:
        self._floor_of = floor_of
        self._wanted = wanted
        self._tolerance = tolerance
        self._die = die
        self._trials = trials
        self._threads = threads
        self._floors: dict[bytes, float] = {}
        self._graded_ahead: dict[bytes, float] = {}

    def tune(self, chances: Floats, styled: Floats, strong: Floats, weights: Floats) -> tuple[Ints, float]:
        """The best faces that were found, and their floor.

        Args:
            chances: [row, slot, entry] The fit to the noble.
            styled: The fit to its pure style.
            strong: The fit to perfect play.
            weights: [row] How much each row matters.
        """
        # A few rows seldom play as well as the noble that they are fitted to.
        likely_next = as_faces(_leant(chances, strong, _MOST_LEAN), self._die)
        is_too_weak = self._miss(as_faces(chances, self._die), likely_next) < 0
        chances = self._lean(chances, strong if is_too_weak else styled)
        faces = self._shift(chances, weights)
        return faces, self._floors[faces.tobytes()]

    def _miss(self, faces: Ints, likely_next: Ints | None = None) -> float:
        """By how much the floor of these faces is above the one that is wanted."""
        key = faces.tobytes()
        if key not in self._floors:
            self._floors[key] = self._grade(faces, likely_next)
        # Rounding error must not decide between two sets of faces.
        return round(self._floors[key] - self._wanted, 10)

    def _grade(self, faces: Ints, likely_next: Ints | None) -> float:
        if faces.tobytes() in self._graded_ahead:
            return self._graded_ahead[faces.tobytes()]
        if likely_next is None or self._threads == 1:
            return self._floor_of(faces)
        jobs = [partial(self._floor_of, each) for each in (faces, likely_next)]
        floor, self._graded_ahead[likely_next.tobytes()] = side_by_side(jobs, self._threads)
        return floor

    def _is_done(self, faces: Ints) -> bool:
        return abs(self._miss(faces)) <= self._tolerance or len(self._floors) >= self._trials

    def _lean(self, chances: Floats, towards: Floats) -> Floats:
        """The best blend of two fits, by bisection."""
        best = chances
        first_miss = self._miss(as_faces(chances, self._die))
        # The first midpoint is the furthest lean. If even that falls short, the search ends.
        too_little, too_much = 0.0, 2 * _MOST_LEAN
        for _ in range(_LEAN_STEPS):
            if self._is_done(as_faces(best, self._die)) or too_little >= _MOST_LEAN:
                break
            lean = (too_little + too_much) / 2
            # A small lean is most often enough.
            tried, less = (_leant(chances, towards, each) for each in (lean, (too_little + lean) / 2))
            miss = self._miss(as_faces(tried, self._die), likely_next=as_faces(less, self._die))
            if miss * first_miss > 0:
                too_little = lean
            else:
                too_much = lean
            if abs(miss) < abs(self._miss(as_faces(best, self._die))):
                best = tried
        return best

    def _shift(self, chances: Floats, weights: Floats) -> Ints:
        """Make each shift in turn for as long as it helps, and go round again while any does."""
        faces, exact = as_faces(chances, self._die), chances * self._die
        shifts = _shifts(exact, weights)
        improved = True
        while improved:
            improved = False
            for shift in shifts:
                while not self._is_done(faces):
                    tried = self._shifted(faces, shift, exact)
                    if tried is None or abs(self._miss(tried)) >= abs(self._miss(faces)):
                        break
                    faces, improved = tried, True
        return faces

    def _shifted(self, faces: Ints, shift: _Shift, exact: Floats) -> Ints | None:
        """The faces after a shift, or None if it would take them too far from the `exact` ones."""
        shifted = faces.copy()
        roll = shifted[shift.row, shift.slot]
        roll[shift.giver] -= _SHIFT[self._die]
        roll[shift.taker] += _SHIFT[self._die]
        drift = np.abs(roll - exact[shift.row, shift.slot]).max()
        return None if roll.min() < 0 or drift >= _MOST_DRIFT[self._die] - 1e-6 else shifted


def _leant(chances: Floats, towards: Floats, lean: float) -> Floats:
    """One fit, moved that share of the way to another. A row that the other never uses stays as it is."""
    return chances + lean * np.where(towards.any(axis=-1, keepdims=True), towards - chances, 0)


def _shifts(exact: Floats, weights: Floats) -> list[_Shift]:
    """The shifts worth trying. The weightiest rows come first, and in them the commonest entries."""
    row_shares = weights / weights.sum()
    shifts = [
        _Shift(row, slot, giver, taker)
        for row in np.flatnonzero(row_shares > _LEAST_ROW_SHARE).tolist()
        for slot, roll in enumerate(exact[row])
        for giver, taker in permutations(np.flatnonzero(roll > _LEAST_FACES).tolist(), 2)
    ]

    def promise(shift: _Shift) -> float:
        roll = exact[shift.row, shift.slot]
        return round(row_shares[shift.row] * min(roll[shift.giver], roll[shift.taker]), 9)

    return sorted(shifts, key=promise, reverse=True)
