"""Clues to an opponent's next card, from the throws so far.

Card c is the point exp(2πic/3) of the complex plane, and three chances are their mean point. So a clue is one
complex number, longer when it is surer, and "the card that beats it" is a third of a turn away.

The weights in card_prior.json follow the order of the clues. Refit them after any change here.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...solver.jit import inner, kernel

Points = NDArray[np.complex128]
Bytes = NDArray[np.uint8]

POINTS: Points = np.exp(2j * np.pi * np.arange(3) / 3)

# The recent cards are listed latest first, theirs before mine: theirs, mine, theirs before that, and so on.
_RECENT = 12
_ABSOLUTE = [(), (0,), (1,), (0, 1), (0, 2), (1, 3), (0, 1, 2, 3), (0, 2, 4), (1, 3, 5), (0, 1, 2, 3, 4, 5)]
_RELATIVE = [(0,), (1,), (0, 1), (0, 2), (1, 3), (0, 1, 2, 3), (0, 2, 4), (0, 1, 2, 3, 4, 5)]
"""Contexts, as places among the recent cards. A relative one counts every card from its first, the origin."""
_FIRST_RELATIVE = len(_ABSOLUTE)
_PLACES = np.array([[*places, *[-1] * (_RECENT - len(places))] for places in _ABSOLUTE + _RELATIVE])
_SLOTS = [3 ** len(places) for places in _ABSOLUTE] + [3 ** (len(places) - 1) for places in _RELATIVE]
_STARTS = np.cumsum([0, *_SLOTS])
_DECAYS = np.array([1.0, 0.9, 0.5])
_DOUBT = 2.0
"""Visits of even play with which each context starts."""

# Runs are matched in their cards, in mine, in both, and in both counted from their card before.
_THEIRS, _MINE, _BOTH, _STEPS = range(4)
_STREAMS = 4
_LONGEST_MATCH = 24

# Sums of recent cards that turn as the cards do. Those of the last two throws span every such habit.
_SUMS = np.array(
    [(*times, *[0] * (_RECENT - 4)) for times in product(range(3), repeat=4) if sum(times) % 3 == 1]
    + np.eye(_RECENT, dtype=int)[4:].tolist()
)

HABITS = len(_SUMS)
"""The first so many clues are fixed by the recent cards. The rest are learned from this opponent."""
CLUES = HABITS + 2 * len(_PLACES) * len(_DECAYS) + 2 * _STREAMS


class Clues:
    """Turn all the cards by one, and every clue turns with them: no card is special."""

    def __init__(self) -> None:
        self.now: Points = np.zeros(CLUES, dtype=complex)
        self._throws = 0
        # For each slot and decay: the sum of their points, the sum of mine, and the visits.
        self._tallies = np.zeros((_STARTS[-1], len(_DECAYS), 3), dtype=complex)
        # For each stream and throw: its symbol, and how long a run before it is like the present one.
        self._streams = np.zeros((_STREAMS, 64), dtype=np.uint8)
        self._runs = np.zeros_like(self._streams)

    def add(self, mine: int, theirs: int) -> None:
        if self._throws == self._streams.shape[1]:
            self._streams, self._runs = (np.hstack((old, 0 * old)) for old in (self._streams, self._runs))
        self.now = np.zeros(CLUES, dtype=complex)
        _add(mine, theirs, self._throws, self._tallies, self._streams, self._runs, self.now)
        self._throws += 1


@kernel
def _add(
    mine: int, theirs: int, throws: int, tallies: Points, streams: Bytes, runs: Bytes, now: Points
) -> None:
    for context in range(len(_PLACES)):
        slot, origin = _slot(context, streams, throws)
        if slot >= 0:
            for decay in range(len(_DECAYS)):
                for column in range(3):
                    tallies[slot, decay, column] *= _DECAYS[decay]
                tallies[slot, decay, 0] += POINTS[theirs - origin]
                tallies[slot, decay, 1] += POINTS[mine - origin]
                tallies[slot, decay, 2] += 1

    step = (theirs - streams[_THEIRS, throws - 1]) % 3 * 3 + (mine - theirs) % 3 if throws else 9
    streams[_THEIRS, throws], streams[_MINE, throws] = theirs, mine
    streams[_BOTH, throws], streams[_STEPS, throws] = 3 * mine + theirs, step
    _habits(streams, throws + 1, now)
    _means(tallies, streams, throws + 1, now)
    _matches(streams, runs, throws, now)


@inner
def _slot(context: int, streams: Bytes, throws: int) -> tuple[int, int]:
    """The context's row of tallies, or -1 if it needs cards from before the first throw; and its origin."""
    slot = origin = 0
    for index in range(_RECENT):
        place = _PLACES[context, index]
        if place < 0:
            break
        if place >= 2 * throws:
            return -1, 0
        card = int(streams[place % 2, throws - 1 - place // 2]) % 3
        if index == 0 and context >= _FIRST_RELATIVE:
            origin = card
        slot = 3 * slot + (card - origin) % 3
    return _STARTS[context] + slot, origin


@inner
def _habits(streams: Bytes, throws: int, now: Points) -> None:
    for habit in range(HABITS):
        total, known = 0, True
        for place in range(_RECENT):
            if place < 2 * throws:
                total += _SUMS[habit, place] * streams[place % 2, throws - 1 - place // 2]
            elif _SUMS[habit, place]:
                known = False
        if known:
            now[habit] = POINTS[total % 3]


@inner
def _means(tallies: Points, streams: Bytes, throws: int, now: Points) -> None:
    """What each side has played in each of the present contexts."""
    for context in range(len(_PLACES)):
        slot, origin = _slot(context, streams, throws)
        if slot >= 0:
            for decay in range(len(_DECAYS)):
                scale = POINTS[origin] * (1 / (tallies[slot, decay, 2].real + _DOUBT))
                clue = HABITS + 2 * (context * len(_DECAYS) + decay)
                now[clue], now[clue + 1] = scale * tallies[slot, decay, 0], scale * tallies[slot, decay, 1]


@inner
def _matches(streams: Bytes, runs: Bytes, last: int, now: Points) -> None:
    """What each side played after the latest of the longest earlier runs like the present one."""
    for stream in range(_STREAMS):
        symbol, longest, after = streams[stream, last], 0, 0
        for throw in range(last, 0, -1):
            alike = streams[stream, throw - 1] == symbol
            length = min(runs[stream, throw - 1] + 1, _LONGEST_MATCH) * alike
            runs[stream, throw] = length
            if length > longest:
                longest, after = length, throw
        if longest:
            sure = complex(longest / (longest + 4))
            if stream == _STEPS:
                sure *= POINTS[streams[_THEIRS, last]] * POINTS[streams[_THEIRS, after - 1]].conjugate()
            clue = CLUES - 2 * (_STREAMS - stream)
            now[clue] = sure * POINTS[streams[_THEIRS, after]]
            now[clue + 1] = sure * POINTS[streams[_MINE, after]]
