"""The forecast of an opponent's next card."""

import numpy as np
from numpy.typing import NDArray


class Forecast:
    def __init__(self) -> None:
        self._counts = np.full((4, 3), 2.0)
        self._keys = [0]
        self._last = 0

    def predict(self) -> NDArray[np.float64]:
        row = np.roll(self._counts[self._keys[0]], self._last)
        return row / row.sum()

    def mix(self) -> NDArray[np.float64]:
        chances = self.predict()
        gains = np.roll(chances, -1) - np.roll(chances, 1)
        best = gains >= gains.max() - 1e-12
        return best / best.sum()

    def learn(self, throw: int) -> None:
        mine, theirs = divmod(throw, 3)
        self._counts[self._keys[0], (theirs - self._last) % 3] += 1
        self._keys, self._last = [1 + (mine - theirs) % 3], theirs
