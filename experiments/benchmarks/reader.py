"""`CardReader` against Greenberg, a RoShamBo bot in C++, in throws a second."""

import time
from collections.abc import Iterator
from typing import Any

from ..reading.bots import THROWS, Entrant, Seat, peer_seat, play_match, reader_seat
from .measure import Row, Settings, compare


def reader_throws(settings: Settings) -> Iterator[Row]:
    """The reader's throws a second, against Greenberg's."""
    _rate(reader_seat)
    yield compare(
        "CardReader, mix and observe",
        lambda: _rate(reader_seat),
        "Greenberg",
        lambda: _rate(peer_seat),
        unit="throws/s",
        target=None,
        settings=settings,
    )


def _rate(entrant: Entrant) -> float:
    """Throws a second in a match against random play, counting only the entrant's own turns."""
    spent = 0.0

    def timed(seed: int) -> Seat:
        seat = entrant(seed)

        def step(state: Any) -> int:
            nonlocal spent
            start = time.perf_counter()
            action = seat(state)
            spent += time.perf_counter() - start
            return action

        return step

    play_match(timed, "randbot", seed=0)
    return THROWS / spent
