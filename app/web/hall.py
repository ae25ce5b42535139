"""All the duels that a server has in play, and the requests that wait for their next events."""

import asyncio
import secrets
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from ...play.service import DuelService
from ...rules.position import SIDES
from ...solver.equilibrium import Progress
from .access import Access
from .live import Live
from .replies import SeatView
from .work import MAX_STATES, Work

# The most seconds for which a long poll may ask to wait.
LONGEST_WAIT = 25
# How often a waiting view looks for events from another process, such as a terminal.
_LOOK_SECONDS = 1.0
# A duel in play takes about 2.5 MB, and 200 bytes for each of its states, so both numbers are limited.
MOST_LIVE = 256
MOST_LIVE_STATES = 64 * MAX_STATES


class Hall:
    """The duels in play, with the queues of solves. Use it from the event loop alone.

    Attributes:
        service: The duel service.
        access: Who may reach the server.
        work: The queue for odds, maps and cards.
        seating: The queue for starting and resuming duels, so that no duel waits behind the others.
    """

    def __init__(self, service: DuelService, access: Access) -> None:
        self.service = service
        self.access = access
        self.work = Work()
        self.seating = Work()
        # By number, with the one that was used last at the end.
        self._live: OrderedDict[int, Live] = OrderedDict()
        self._is_closed = False

    def close(self) -> None:
        """Stop the queues, and answer every waiting view at once."""
        self._is_closed = True
        self.work.close()
        self.seating.close()
        for live in self._live.values():
            _wake(live)

    async def seat_of(self, token: str) -> tuple[int, str] | None:
        """The duel's number and the side that a player's token opens, or None if it opens none."""
        for number, live in self._live.items():
            for seat, known in live.tokens.items():
                if token.isascii() and secrets.compare_digest(token, known):
                    return number, seat
        number, seat = await run_in_threadpool(self.service.store.seat_of, token) or (None, "")
        return (number, seat) if number is not None and seat in SIDES else None

    async def live(self, number: int) -> Live:
        """A saved duel, ready to play.

        Raises:
            UnfinishedError: It was not in play, as after a restart, and its NPC is still being prepared.
            InputError: It is missing, damaged or too large.
        """
        if number not in self._live:

            def prepare(progress: Progress) -> Live:
                return Live(self.service, self.service.open(number), self.access, progress)

            self.keep(await self.seating.result(("live", number), prepare, keep=False))
        self._live.move_to_end(number)
        return self._live[number]

    def keep(self, live: Live) -> None:
        """Hold a duel ready. Past the limits, those unused for longest are let go until they are wanted."""
        self._live.setdefault(live.sitting.number, live)
        states = sum(each.solution.states for each in self._live.values())
        while len(self._live) > MOST_LIVE or states > MOST_LIVE_STATES:
            _, oldest = self._live.popitem(last=False)
            states -= oldest.solution.states

    def drop(self, number: int) -> None:
        """Forget a duel that has been deleted, and wake the views that wait for it."""
        if live := self._live.pop(number, None):
            _wake(live)

    async def view(self, number: int, seat: str, after: int | None, wait: int) -> SeatView:
        """A seat's view of a duel. If its version is `after`, wait up to `wait` seconds for another."""
        live = await self.live(number)
        now = asyncio.get_running_loop().time
        deadline = now() + wait

        def should_wait(version: int) -> bool:
            return version == after and now() < deadline and not self._is_closed

        while True:
            if should_wait(live.version):
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(min(deadline, now() + _LOOK_SECONDS)):
                        await live.changed.wait()
            view = await run_in_threadpool(live.view, seat)
            if not should_wait(view.version):
                return view

    async def act(self, number: int, action: Callable[[Live], SeatView]) -> SeatView:
        """Do something to a duel, off the event loop, and then wake the views that wait for it."""
        live = await self.live(number)
        view = await run_in_threadpool(action, live)
        _wake(live)
        return view


def _wake(live: Live) -> None:
    """Release those who wait now. Later ones wait on a new event."""
    waited_on = live.changed
    live.changed = asyncio.Event()
    waited_on.set()
