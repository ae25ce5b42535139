"""Rounding a card's chances to faces, so that its exact floor stays near the noble's.

Only two kinds of change are tried, and both keep the character: leaning every row a little towards the pure
style or towards perfect play, and moving a few faces within one row.
"""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from ...rules.odds import Floats, Ints
from .dice import as_faces

MOST_LEAN = 0.4
_LEANS = 7
_STEP = {100: 2, 6: 1}
_MOST_DRIFT = {100: 6, 6: 1}
"""By die: in faces, how far one move takes an entry, and the distance from its chance that it stays under."""


class Tuner:
    """It keeps the best table so far. `trials` bounds how many are graded, so the result is repeatable."""

    def __init__(
        self, floor_of: Callable[[Ints], float], wanted: float, tolerance: float, die: int, trials: int
    ) -> None:
        self._floor_of, self._wanted, self._tolerance = floor_of, wanted, tolerance
        self._die, self._trials = die, trials
        self._floors: dict[bytes, float] = {}

    def tune(self, chances: Floats, styled: Floats, strong: Floats, weights: Floats) -> tuple[Ints, float]:
        """The faces and their floor, from the fits to the noble, its pure style and perfect play."""
        chances = self._lean(chances, strong if self._miss(as_faces(chances, self._die)) < 0 else styled)
        faces = self._shift(chances, weights)
        return faces, self._floors[faces.tobytes()]

    def _miss(self, faces: Ints) -> float:
        if (key := faces.tobytes()) not in self._floors:
            self._floors[key] = self._floor_of(faces)
        # Rounding error must not decide between two tables.
        return round(self._floors[key] - self._wanted, 10)

    def _done(self, faces: Ints) -> bool:
        return abs(self._miss(faces)) <= self._tolerance or len(self._floors) >= self._trials

    def _lean(self, chances: Floats, towards: Floats) -> Floats:
        towards = np.where(towards.any(axis=2, keepdims=True), towards, chances)
        best, first = chances, self._miss(as_faces(chances, self._die))
        near, far = 0.0, 2 * MOST_LEAN
        for _ in range(_LEANS):
            if self._done(as_faces(best, self._die)) or near >= MOST_LEAN:
                break
            lean = (near + far) / 2
            tried = chances + lean * (towards - chances)
            miss = self._miss(as_faces(tried, self._die))
            near, far = (lean, far) if miss * first > 0 else (near, lean)
            if abs(miss) < abs(self._miss(as_faces(best, self._die))):
                best = tried
        return best

    def _shift(self, chances: Floats, weights: Floats) -> Ints:
        """Try each move of faces in turn, and go round again while any helps."""
        faces, exact, step = as_faces(chances, self._die), chances * self._die, _STEP[self._die]
        moves = [
            (row, part, giver, taker)
            for row in np.flatnonzero(weights > 0.01 * weights.sum()).tolist()
            for part in range(chances.shape[1])
            for giver, taker in permutations(np.flatnonzero(exact[row, part] > 0.05).tolist(), 2)
        ]
        # The weightiest rows go first, and in them the commonest entries.
        moves.sort(key=lambda m: -round(weights[m[0]] / weights.sum() * exact[m[:2]][list(m[2:])].min(), 9))
        improved = True
        while improved:
            improved = False
            for row, part, giver, taker in moves:
                while not self._done(faces):
                    tried = faces.copy()
                    tried[row, part, [giver, taker]] += -step, step
                    drift = np.abs(tried - exact)[row, part].max()
                    if tried.min() < 0 or drift >= _MOST_DRIFT[self._die] - 1e-6:
                        break
                    if abs(self._miss(tried)) >= abs(self._miss(faces)):
                        break
                    faces, improved = tried, True
        return faces
