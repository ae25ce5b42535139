"""Clues to an opponent's next card, from the throws so far.

Card c is the point exp(2πic/3) of the complex plane, and three chances are their mean point. So a clue is one
complex number, longer when it is surer, and "the card that beats it" is a third of a turn away.

The weights in card_prior.json follow the order of the clues. Refit them after any change here.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]

POINTS: Points = np.exp(2j * np.pi * np.arange(3) / 3)
_POINT: list[complex] = POINTS.tolist()

# The recent cards are listed latest first, theirs before mine: theirs, mine, theirs before that, and so on.
_RECENT = 12
_ABSOLUTE = [(), (0,), (1,), (0, 1), (0, 2), (1, 3), (0, 1, 2, 3), (0, 2, 4), (1, 3, 5), (0, 1, 2, 3, 4, 5)]
_RELATIVE = [(0,), (1,), (0, 1), (0, 2), (1, 3), (0, 1, 2, 3), (0, 2, 4), (0, 1, 2, 3, 4, 5)]
"""Contexts, as places among the recent cards. A relative one counts every card from its first, the origin."""
_CONTEXTS = len(_ABSOLUTE) + len(_RELATIVE)
_DECAYS = (1.0, 0.9, 0.5)
_DOUBT = 2.0
"""Visits of even play with which each context starts."""
_STREAMS = 4
"""Their cards, mine, both, and both counted from their card before."""
_LONGEST_MATCH = 24

# Sums of recent cards that turn as the cards do. Those of the last two throws span every such habit.
_SUMS = np.array(
    [(*times, *[0] * (_RECENT - 4)) for times in product(range(3), repeat=4) if sum(times) % 3 == 1]
    + np.eye(_RECENT, dtype=int)[4:].tolist()
)

HABITS = len(_SUMS)
"""The first so many clues are fixed by the recent cards. The rest are learned from this opponent."""
CLUES = HABITS + 2 * _CONTEXTS * len(_DECAYS) + 2 * _STREAMS


def _layout() -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Habits, origins and contexts' digits as sums of recent cards; the digits' worths; the first slots."""
    unit = np.eye(_RECENT, dtype=np.intp)
    origins = [0 * unit[0]] * len(_ABSOLUTE) + [unit[places[0]] for places in _RELATIVE]
    digits = [[unit[place] for place in places] for places in _ABSOLUTE]
    digits += [[unit[place] - unit[first] for place in rest] for first, *rest in _RELATIVE]
    owners = [(context, 3**power) for context, own in enumerate(digits) for power in range(len(own))]
    worths = np.zeros((_CONTEXTS, len(owners)), dtype=np.intp)
    for digit, (context, worth) in enumerate(owners):
        worths[context, digit] = worth
    sums = np.array([*_SUMS, *origins, *(digit for own in digits for digit in own)])
    return sums, worths, np.cumsum([0, *(3 ** len(own) for own in digits)])


_ALL_SUMS, _WORTHS, _BOUNDS = _layout()
_STARTS = _BOUNDS[:-1]

# A slot's row has, for each decay, the sum of their points and of mine; then the visits that each sum holds.
_SUMMED = 2 * len(_DECAYS)
_FADE = np.tile(np.repeat(_DECAYS, 2), (_CONTEXTS, 2)).astype(complex)
_VISIT = [
    np.array([[theirs / origin, mine / origin] * len(_DECAYS) + [1] * _SUMMED for origin in _POINT])
    for mine, theirs in product(_POINT, repeat=2)
]
"""For each throw and origin, what is added to a row."""

_OPENING = range(_RECENT // 2)
_KNOWN_HABITS = [~_SUMS[:, 2 * throws :].any(axis=1) for throws in _OPENING]
_KNOWN_CONTEXTS = [
    np.array([[max(places, default=-1) < 2 * throws] for places in _ABSOLUTE + _RELATIVE])
    for throws in _OPENING
]
"""After so few throws, which of them use only cards that were played."""


class Clues:
    """Turn all the cards by one, and every clue turns with them: no card is special."""

    def __init__(self) -> None:
        self.now: Points = np.zeros(CLUES, dtype=complex)
        self._recent = np.zeros(_RECENT, dtype=np.intp)
        self._tallies = np.zeros((_BOUNDS[-1], 2 * _SUMMED), dtype=complex)
        self._slots = _STARTS
        self._rows = self._tallies[_STARTS]
        self._origins = np.zeros(_CONTEXTS, dtype=np.intp)
        self._streams = [bytearray() for _ in range(_STREAMS)]
        self._lengths = [0] * _STREAMS

    def add(self, mine: int, theirs: int) -> None:
        throws = len(self._streams[0])
        visit = _VISIT[3 * mine + theirs].take(self._origins, 0)
        if throws in _OPENING:
            visit *= _KNOWN_CONTEXTS[throws]
        self._tallies[self._slots] = self._rows * _FADE + visit

        recent = self._recent
        recent[2:] = recent[:-2]
        recent[0], recent[1] = theirs, mine
        sums = _ALL_SUMS.dot(recent) % 3
        points = POINTS.take(sums)
        habits, origins = points[:HABITS], points[HABITS : HABITS + _CONTEXTS, None]
        if throws + 1 in _OPENING:
            habits *= _KNOWN_HABITS[throws + 1]
        self._origins = sums[HABITS : HABITS + _CONTEXTS]
        self._slots = _WORTHS.dot(sums[HABITS + _CONTEXTS :]) + _STARTS
        rows = self._rows = self._tallies.take(self._slots, 0)
        means = rows[:, :_SUMMED] * origins / (rows[:, _SUMMED:] + _DOUBT)
        self.now = np.concatenate((habits, means.ravel(), self._matches(mine, theirs)))

    def _matches(self, mine: int, theirs: int) -> list[complex]:
        """What each side played after the latest of the longest earlier runs like the present one."""
        their_cards, my_cards, _, steps = self._streams
        step = (theirs - their_cards[-1]) % 3 * 3 + (mine - theirs) % 3 if their_cards else 9
        for stream, symbol in zip(self._streams, (theirs, mine, 3 * mine + theirs, step), strict=True):
            stream.append(symbol)
        clues: list[complex] = []
        for index, stream in enumerate(self._streams):
            length, start = min(self._lengths[index] + 1, _LONGEST_MATCH), -1
            while length and (start := stream.rfind(stream[-length:], 0, -1)) < 0:
                length -= 1
            self._lengths[index] = length
            if length:
                after = start + length
                sure = length / (length + 4)
                if stream is steps:
                    sure *= _POINT[theirs - their_cards[after - 1]]
                clues += (sure * _POINT[their_cards[after]], sure * _POINT[my_cards[after]])
            else:
                clues += (0j, 0j)
        return clues
