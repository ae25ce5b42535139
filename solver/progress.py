"""One figure that only rises, for work that is made of parts."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

Progress = Callable[[int, int], None]
"""Is told how many parts of some work are done, and how many there are."""

# Work that is made of unlike parts is reported in so many steps.
_STEPS = 10_000
# When as many parts are done as were expected, so much of the figure is left for any more.
_RESERVE = 0.15


class _Whole:
    """Adds up what its parts have done. They may report in any order, and from any thread."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._lock = threading.Lock()
        self._done: list[float] = []
        self._total_done = 0.0

    def part(self, share: float) -> Progress:
        """The report of a new part, which is this `share` of the whole."""
        with self._lock:
            self._done.append(0.0)
            return partial(self._report, len(self._done) - 1, share)

    def _report(self, number: int, share: float, done: int, total: int) -> None:
        if self._progress is None:
            return
        with self._lock:
            # A part that starts again keeps what it had reached.
            gained = max(share * done / total - self._done[number], 0.0)
            self._done[number] += gained
            self._total_done += gained
            self._progress(round(_STEPS * self._total_done), _STEPS)


def split(progress: Progress | None, sizes: Sequence[float]) -> list[Progress]:
    """A report for each part of some work, where the parts take time in about the proportion of `sizes`.

    The sizes may be rough guesses. A poor one only makes the figure rise unevenly.
    """
    whole = _Whole(progress)
    return [whole.part(size / sum(sizes)) for size in sizes]


class Tapering:
    """Reports for work whose parts cannot be counted beforehand, such as the trials of a search.

    Each part gets the same share of what the parts before it have left, so the figure never runs out.

    Args:
        progress: Is told of the whole.
        expected: About how many parts there will be.
    """

    def __init__(self, progress: Progress | None, expected: int) -> None:
        self._whole = _Whole(progress)
        self._lock = threading.Lock()
        self._kept = _RESERVE ** (1 / expected)
        self._left = 1.0

    def next_part(self) -> Progress:
        """The report of one more part."""
        with self._lock:
            share = self._left * (1 - self._kept)
            self._left -= share
        return self._whole.part(share)
