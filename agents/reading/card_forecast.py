"""From the clues to a forecast of the opponent's card, and to a card of our own.

Five **advisers** each give a forecast, as a point like those of `card_clues.py`:

- Two **weighers** give the sum of w[clue] * clue. They learn the complex weights by least mean squares:
  w += rate * (point played - forecast) * conj(clue). A weight's size is how far its clue is trusted, and its
  angle turns the clue towards another card.
- Three **followers** give a mean of the learned clues and the weighers' points, each turned by 0, 1 and 2
  cards, with exponential weights on how well each has agreed with play. They forget at different speeds.

The chance of card c under the point z is (1 + 2 Re(z / POINTS[c])) / 3. `predict` uses a learned blend of the
five points. `mix` is the best reply to one adviser, the **leader**.

The kernels keep these arrays:

    weights[weigher, clue]             followed[source]            scores[follower, source, turn]
    advice[adviser]                    replies[adviser, card]      records[adviser], blend[adviser]

A **source** is a learned clue or a weigher, and `followed` has its last point, at a length of about 1.
`replies` has each adviser's best reply, and `records` its recent wins less losses. Card c - 1 beats card c,
and c - 2 loses to it; negative indices count from the end, which takes them modulo 3.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from ...solver.jit import inner, kernel
from .card_clues import CLUES, HABITS, POINTS, Clues, Points

Reals = NDArray[np.float64]

PRIOR_FILE = "card_prior.json"

# [weigher, clue] Learning rates. The slow weigher starts from people in general, the fast one from nothing.
_RATES = np.outer((0.0015, 0.02), [1 / 6] * HABITS + [1] * (CLUES - HABITS))
_WEIGHERS = len(_RATES)
_FOLLOWED = CLUES - HABITS + _WEIGHERS
# [follower] What is left of a score after each throw.
_HORIZONS = np.array([0.998, 0.97, 0.85])
# What one throw's full agreement adds to the logarithm of a source's weight.
_SHARPNESS = 0.5
_ADVISERS = _WEIGHERS + len(_HORIZONS)

_RECORD_DECAY = 0.99
# The lead in wins that another adviser needs over the slow weigher, which reads people best.
_HEAD_START = 4.0
# Its form is the leader's recent wins less losses. While that is under _LOSING, it plays evenly.
_FORM_DECAY = 0.98
_LOSING = -6.0
# An opponent who knows the mix could fake a return to form. So losses are also paid from a purse, which has
# this income at each throw, and it plays evenly while the purse is empty.
_PURSE, _ALLOWANCE = 30.0, 0.03
_BLEND_RATE = 0.02
# No card is forecast at much less than this.
_LEAST_CHANCE = 0.01
_TIE = 1e-9


@cache
def people_in_general() -> Points:
    """[clue] The weights that were fitted to recorded games of people."""
    prior = json.loads(files("touche.agents.reading").joinpath(PRIOR_FILE).read_text(encoding="utf-8"))
    return np.array(prior["real"]) + 1j * np.array(prior["imaginary"])


@cache
def load_kernels() -> None:
    """Load the compiled code now, so that the wait does not come in the middle of a duel."""
    Forecast().learn(0)


class Forecast:
    """The advisers' state against one opponent."""

    def __init__(self) -> None:
        self._clues = Clues()
        self._weights = np.zeros((_WEIGHERS, CLUES), dtype=complex)
        self._weights[0] = people_in_general()
        self._followed = np.zeros(_FOLLOWED, dtype=complex)
        self._scores = np.zeros((len(_HORIZONS), _FOLLOWED, 3))
        self._advice = np.zeros(_ADVISERS, dtype=complex)
        self._replies = np.full((_ADVISERS, 3), 1 / 3)
        self._records = np.zeros(_ADVISERS)
        self._blend = np.zeros(_ADVISERS)
        self._blend[0] = 1
        self._leader = 0
        self._form = 0.0
        self._purse = _PURSE

    def mix(self) -> Reals:
        """The chance of each card of our own."""
        return self._replies[self._leader].copy() if self._betting() else np.full(3, 1 / 3)

    def predict(self) -> Reals:
        """The chance of each card of the opponent's."""
        point = complex(self._advice.dot(self._blend))
        chances = [max((1 + 2 * (point / card).real) / 3, _LEAST_CHANCE) for card in POINTS.tolist()]
        return np.array(chances) / sum(chances)

    def learn(self, throw: int) -> None:
        """Take in a throw, given as 3 * my card + theirs."""
        mine, theirs = divmod(throw, 3)
        # The advice is scored as if it had been taken, since my card may have come from elsewhere.
        gain = self._replies.item(self._leader, theirs - 1) - self._replies.item(self._leader, theirs - 2)
        winnings = gain if self._betting() else 0.0
        self._purse = min(self._purse + winnings + _ALLOWANCE, _PURSE)
        self._form = _FORM_DECAY * self._form + gain
        before = self._clues.now
        self._clues.add(mine, theirs)
        advisers = self._weights, self._followed, self._scores, self._advice
        self._leader = _step(
            theirs, before, self._clues.now, *advisers, self._replies, self._records, self._blend
        )

    def _betting(self) -> bool:
        return self._form > _LOSING and self._purse >= 1


@kernel
def _step(
    theirs: int,
    before: Points,
    now: Points,
    weights: Points,
    followed: Points,
    scores: Reals,
    advice: Points,
    replies: Reals,
    records: Reals,
    blend: Reals,
) -> int:
    """Learn from their card, advise on the next, and give the adviser to follow."""
    _reblend(POINTS[theirs], advice, blend)
    _weigh(POINTS[theirs], before, now, weights, advice)
    _follow(theirs, now, followed, scores, advice)
    leader = 0
    for adviser in range(_ADVISERS):
        gain = replies[adviser, theirs - 1] - replies[adviser, theirs - 2]
        records[adviser] = _RECORD_DECAY * records[adviser] + gain
        if records[adviser] > records[leader]:
            leader = adviser
        _best_reply(advice[adviser], replies[adviser])
    return leader if records[leader] > records[0] + _HEAD_START else 0


@inner
def _reblend(played: complex, advice: Points, blend: Reals) -> None:
    """A step of normalised least squares, which keeps `predict` calibrated."""
    miss, size = played, 0.0
    for adviser in range(_ADVISERS):
        miss -= blend[adviser] * advice[adviser]
        size += _square(advice[adviser])
    for adviser in range(_ADVISERS):
        blend[adviser] += (miss.conjugate() * advice[adviser]).real * _BLEND_RATE / (1 + _BLEND_RATE * size)


@inner
def _weigh(played: complex, before: Points, now: Points, weights: Points, advice: Points) -> None:
    """A step of least mean squares on the clues `before`, and then each weigher's advice from `now`."""
    for weigher in range(_WEIGHERS):
        miss, point = played - advice[weigher], 0j
        for clue in range(CLUES):
            weights[weigher, clue] += miss * before[clue].conjugate() * _RATES[weigher, clue]
            point += weights[weigher, clue] * now[clue]
        advice[weigher] = point


@inner
def _follow(theirs: int, now: Points, followed: Points, scores: Reals, advice: Points) -> None:
    """Exponential weights over the learned clues and the weighers, at each horizon."""
    for index in range(_FOLLOWED):
        for turn in range(3):
            score = _SHARPNESS * (followed[index] * POINTS[turn - theirs]).real
            for horizon in range(len(_HORIZONS)):
                scores[horizon, index, turn] = _HORIZONS[horizon] * scores[horizon, index, turn] + score
        clue = HABITS + index
        point = now[clue] if clue < CLUES else advice[clue - CLUES]
        followed[index] = point * (1 / (np.sqrt(_square(point)) + 0.02))
    for horizon in range(len(_HORIZONS)):
        point, total = 0j, 0.0
        for index in range(_FOLLOWED):
            for turn in range(3):
                # A score is at most _SHARPNESS / (1 - horizon), far from overflow.
                trust = np.exp(scores[horizon, index, turn])
                point += trust * POINTS[turn] * followed[index]
                total += trust
        advice[_WEIGHERS + horizon] = point * (1 / total)


@inner
def _best_reply(point: complex, mix: Reals) -> None:
    """Write into `mix` the best reply to a forecast. Ties share it evenly, so that no card is special."""
    best, count = 0.0, 0
    for card in range(3):
        mix[card] = (point * POINTS[-card]).imag
        best = max(best, mix[card])
    for card in range(3):
        count += mix[card] > best - _TIE
    for card in range(3):
        mix[card] = (mix[card] > best - _TIE) / count


@inner
def _square(point: complex) -> float:
    return point.real * point.real + point.imag * point.imag
