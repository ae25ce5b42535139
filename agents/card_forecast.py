"""From the clues to a forecast of the opponent's card, and to a card of our own.

Five advisers each give a point. Two weigh all the clues, and three follow whichever clues have been right.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from .card_clues import CLUES, HABITS, POINTS, Clues, Points

PRIOR_FILE = "card_prior.json"

# The slow weigher starts from people in general, and the fast one from nothing.
_RATES = np.outer((0.0015, 0.02), [1 / 6] * HABITS + [1] * (CLUES - HABITS)).astype(complex)
_FOLLOWED = CLUES - HABITS + len(_RATES)
_HORIZONS = np.array([[0.998], [0.97], [0.85]])
_SHARPNESS = 0.5
_ADVISERS = len(_RATES) + len(_HORIZONS)

_RECORD_DECAY = 0.99
_HEAD_START = 4.0
"""In wins, the lead that another adviser needs over the slow weigher, which reads people best."""
_FORM_DECAY = 0.98
_LOSING = -6.0
"""Below this recent net of the advice that was picked, play evenly."""
_BLEND_RATE = 0.02
_LEAST_CHANCE = 0.01
_TIE = 1e-9

_POINT: list[complex] = POINTS.tolist()
_BACK: list[complex] = POINTS.conj().tolist()
_TURNS = POINTS[:, None]
_SCORES = _SHARPNESS * POINTS.view(float).reshape(3, 2)

Mix = tuple[float, float, float]
_EVEN: Mix = (1 / 3, 1 / 3, 1 / 3)


@cache
def people_in_general() -> Points:
    """A weight for each clue."""
    prior = json.loads(files("touche.agents").joinpath(PRIOR_FILE).read_text(encoding="utf-8"))
    return np.array(prior["real"]) + 1j * np.array(prior["imaginary"])


def _best_reply(point: complex) -> Mix:
    """Even among the best cards, so that no card is special."""
    strike, grapple, deflect = point.imag, (point * _BACK[1]).imag, (point * _BACK[2]).imag
    enough = max(strike, grapple, deflect) - _TIE
    first, second, third = strike > enough, grapple > enough, deflect > enough
    count = first + second + third
    return first / count, second / count, third / count


class Forecast:
    def __init__(self) -> None:
        self._clues = Clues()
        self._weights = np.zeros((len(_RATES), CLUES), dtype=complex)
        self._weights[0] = people_in_general()
        self._scores = np.zeros((len(_HORIZONS), 3 * _FOLLOWED))
        self._records = [0.0] * _ADVISERS
        self._form = 0.0
        self._blend = [1.0] + [0.0] * (_ADVISERS - 1)
        self._advise()

    def mix(self) -> NDArray[np.float64]:
        return np.array(self._replies[self._leader] if self._form > _LOSING else _EVEN)

    def predict(self) -> NDArray[np.float64]:
        chances = [max((1 + 2 * (self._blended * back).real) / 3, _LEAST_CHANCE) for back in _BACK]
        return np.array(chances) / sum(chances)

    def learn(self, throw: int) -> None:
        """Advice is scored as if it had been taken, since `mine` may have come from elsewhere."""
        mine, theirs = divmod(throw, 3)
        played = _POINT[theirs]
        self._weights += (played - self._weighed)[:, None] * self._clues.now.conj() * _RATES
        self._scores *= _HORIZONS
        self._scores += self._guesses.dot(_SCORES[theirs])

        gains = [reply[theirs - 1] - reply[theirs - 2] for reply in self._replies]
        self._records = [_RECORD_DECAY * old + gain for old, gain in zip(self._records, gains, strict=True)]
        self._form = _FORM_DECAY * self._form + gains[self._leader]
        miss = (played - self._blended).conjugate()
        miss *= _BLEND_RATE / (1 + _BLEND_RATE * sum(abs(point) ** 2 for point in self._advice))
        self._blend = [
            old + (miss * point).real for old, point in zip(self._blend, self._advice, strict=True)
        ]

        self._clues.add(mine, theirs)
        self._advise()

    def _advise(self) -> None:
        clues = self._clues.now
        self._weighed = self._weights.dot(clues)
        followed = np.concatenate((clues[HABITS:], self._weighed))
        followed /= abs(followed) + 0.02
        # Each clue as it is, and turned for an opponent who is one or two steps ahead of it.
        self._guesses = (_TURNS * followed).view(float).reshape(-1, 2)
        trust = np.exp(self._scores)  # a score is at most _SHARPNESS / (1 - horizon), far from overflow
        means = trust.dot(self._guesses).view(complex)[:, 0] / trust.sum(axis=1)
        self._advice: list[complex] = self._weighed.tolist() + means.tolist()

        self._replies = [_best_reply(point) for point in self._advice]
        best = max(self._records)
        self._leader = self._records.index(best) if best > self._records[0] + _HEAD_START else 0
        self._blended = sum(share * point for share, point in zip(self._blend, self._advice, strict=True))
