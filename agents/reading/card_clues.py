"""Clues to an opponent's next card, from the throws so far.

Card c is the point exp(2πic/3) of the complex plane, and three chances are their mean point. So a clue is one
complex number, longer when it is surer, and "the card that beats it" is a third of a turn away.

There are three kinds of clue, in this order:

1. **Habits.** A sum of the recent cards, modulo 3, such as "their last card" or "what beats my last".
2. **Means.** For each context (some of the recent cards) and decay, the mean point of what they played after
   it, and of what I did. A mean is shrunk towards 0, which is even play, while the context is new.
3. **Matches.** For each stream, what they and I played after the longest earlier run like the present one.

The kernels keep three arrays:

    tallies[slot, decay, 3]   the sum of their points, the sum of mine, and the visits; a slot is one
                              context with one value of its cards
    streams[stream, throw]    the history, as one symbol for each throw
    runs[stream, throw]       how many symbols before that throw are the same as the latest ones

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
# Contexts, as places among those cards. A relative one counts every card from its first, the origin.
_ABSOLUTE = [(), (0,), (1,), (0, 1), (0, 2), (1, 3), (0, 1, 2, 3), (0, 2, 4), (1, 3, 5), (0, 1, 2, 3, 4, 5)]
_RELATIVE = [(0,), (1,), (0, 1), (0, 2), (1, 3), (0, 1, 2, 3), (0, 2, 4), (0, 1, 2, 3, 4, 5)]
_FIRST_RELATIVE = len(_ABSOLUTE)
# [context, index] Its places, and then -1.
_PLACES = np.array([[*places, *[-1] * (_RECENT - len(places))] for places in _ABSOLUTE + _RELATIVE])
# [context] How many slots it has, and where they start among the tallies.
_SLOTS = [3 ** len(places) for places in _ABSOLUTE] + [3 ** (len(places) - 1) for places in _RELATIVE]
_STARTS = np.cumsum([0, *_SLOTS])
_DECAYS = np.array([1.0, 0.9, 0.5])
# Each slot starts as if it had had so many visits of even play.
_DOUBT = 2.0

# The streams: their cards, mine, both, and both as steps, which are counted from their card before.
_THEIRS, _MINE, _BOTH, _STEPS = range(4)
_STREAMS = 4
_LONGEST_MATCH = 24
# The first throw has no step. This symbol matches none of the nine that are steps.
_NO_STEP = 9

# [habit, place] How many times each recent card counts in a sum. The times add up to 1 modulo 3, so that the
# sum turns by one when every card does. All such sums of the last two throws are here, and then single cards.
_SUMS = np.array(
    [(*times, *[0] * (_RECENT - 4)) for times in product(range(3), repeat=4) if sum(times) % 3 == 1]
    + np.eye(_RECENT, dtype=int)[4:].tolist()
)

# The first so many clues are fixed by the recent cards. The rest are learned from this opponent.
HABITS = len(_SUMS)
CLUES = HABITS + 2 * len(_PLACES) * len(_DECAYS) + 2 * _STREAMS


class Clues:
    """The clues to one opponent. If every card were turned by one, so would every clue be.

    Attributes:
        now: [clue] Those to the next throw.
    """

    def __init__(self) -> None:
        self.now: Points = np.zeros(CLUES, dtype=complex)
        self._throws = 0
        self._tallies = np.zeros((_STARTS[-1], len(_DECAYS), 3), dtype=complex)
        self._streams = np.zeros((_STREAMS, 64), dtype=np.uint8)
        self._runs = np.zeros_like(self._streams)

    def add(self, mine: int, theirs: int) -> None:
        """Take in one throw, and make `now` a new array of the clues to the next."""
        if self._throws == self._streams.shape[1]:
            self._streams, self._runs = (
                np.hstack((old, np.zeros_like(old))) for old in (self._streams, self._runs)
            )
        self.now = np.zeros(CLUES, dtype=complex)
        _add(mine, theirs, self._throws, self._tallies, self._streams, self._runs, self.now)
        self._throws += 1


@kernel
def _add(
    mine: int, theirs: int, throws: int, tallies: Points, streams: Bytes, runs: Bytes, now: Points
) -> None:
    """Count a throw, which has `throws` before it, and write the clues to the next into `now`."""
    for context in range(len(_PLACES)):
        slot, origin = _slot(context, streams, throws)
        if slot >= 0:
            for decay in range(len(_DECAYS)):
                for column in range(3):
                    tallies[slot, decay, column] *= _DECAYS[decay]
                tallies[slot, decay, 0] += POINTS[theirs - origin]
                tallies[slot, decay, 1] += POINTS[mine - origin]
                tallies[slot, decay, 2] += 1

    step = (theirs - streams[_THEIRS, throws - 1]) % 3 * 3 + (mine - theirs) % 3 if throws else _NO_STEP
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
    """Write each habit's sum, unless it needs a card from before the first throw."""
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
