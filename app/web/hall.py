"""All the duels that a server has in play, and the requests that wait for their next events."""

import asyncio
import hashlib
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from ...play.service import DuelService
from ...play.store import StoreError
from ...rules.position import SIDES
from ...solver.progress import Progress
from .access import Access
from .live import Live
from .replies import SeatView
from .work import MAX_STATES, Work

# The most seconds for which a long poll may ask to wait.
LONGEST_WAIT = 25
# How often the hall looks for events from another process, such as a terminal.
_LOOK_SECONDS = 0.5
# A duel in play takes about 2.5 MB, and 200 bytes for each of its states, so both numbers are limited.
MOST_LIVE = 256
MOST_LIVE_STATES = 64 * MAX_STATES
# Threads take turns at the interpreter, so more of them only make each move later. These are enough that a
# move which waits for the disk, or for a slow NPC, does not hold up the other tables.
_MOVES_AT_ONCE = 3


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
        # The duel and the side for each of their players' tokens, by its `_digest`.
        self._seats: dict[bytes, tuple[int, str]] = {}
        # For each duel that a view is waiting for, what is set when it may have gone on.
        self._changes: WeakValueDictionary[int, asyncio.Event] = WeakValueDictionary()
        # The duels that have been read since another process was last seen to write.
        self._read_lately: set[int] = set()
        self._movers = ThreadPoolExecutor(_MOVES_AT_ONCE, "moves")
        self._is_closed = False

    def close(self) -> None:
        """Stop the queues, and answer every waiting view at once."""
        self._is_closed = True
        self.work.close()
        self.seating.close()
        self._wake_all()

    async def watch(self) -> None:
        """Wake the waiting views whenever another process has written to the database, until cancelled.

        One look serves them all, so a table at which nothing happens costs nothing.
        """
        seen = None
        while True:
            try:
                edition = await run_in_threadpool(self.service.store.edition)
            except StoreError:
                # Each view then meets the error itself, and tells its page.
                edition = None
            if edition is None or edition != seen:
                # It is a new set, so that a read which is under way does not count.
                self._read_lately = set()
                self._wake_all()
            seen = edition
            await asyncio.sleep(_LOOK_SECONDS)

    async def seat_of(self, token: str) -> tuple[int, str] | None:
        """The duel's number and the side that a player's token opens, or None if it opens none."""
        if found := self._seats.get(_digest(token)):
            return found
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
        number = live.sitting.number
        self._live.setdefault(number, live)
        self._seats |= {_digest(token): (number, seat) for seat, token in live.tokens.items()}
        states = sum(each.solution.states for each in self._live.values())
        while len(self._live) > MOST_LIVE or states > MOST_LIVE_STATES:
            states -= self._let_go(next(iter(self._live))).solution.states

    def drop(self, number: int) -> None:
        """Forget a duel that has been deleted, and wake the views that wait for it."""
        if number in self._live:
            self._let_go(number)
        self._wake(number)

    async def view(self, number: int, seat: str, after: int | None, wait: int) -> SeatView:
        """A seat's view of a duel. If its version is `after`, wait up to `wait` seconds for another."""
        live = await self.live(number)
        now = asyncio.get_running_loop().time
        deadline = now() + wait

        def should_wait(version: int) -> bool:
            return version == after and now() < deadline and not self._is_closed

        is_read = number in self._read_lately
        while True:
            # This is taken before the duel is read, so that no change can slip in between.
            changed = self._changes.setdefault(number, asyncio.Event())
            if not (is_read and should_wait(live.version)):
                read_lately = self._read_lately
                view = await run_in_threadpool(live.view, seat)
                read_lately.add(number)
                if not should_wait(view.version):
                    return view
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await changed.wait()
            ready = live.ready_view(seat)
            if ready and ready.version != after and number in self._read_lately:
                return ready
            is_read = False

    async def act(self, number: int, action: Callable[[Live], SeatView]) -> SeatView:
        """Do something to a duel, off the event loop, and then wake the views that wait for it."""
        live = await self.live(number)

        def act_and_make_views() -> SeatView:
            # Each visit to another thread costs as much as a view, so one visit serves the whole table.
            view = action(live)
            live.renew_views()
            return view

        try:
            return await asyncio.get_running_loop().run_in_executor(self._movers, act_and_make_views)
        finally:
            # An action may fail after its event is saved.
            self._wake(number)

    def _let_go(self, number: int) -> Live:
        live = self._live.pop(number)
        self._read_lately.discard(number)
        for token in live.tokens.values():
            del self._seats[_digest(token)]
        return live

    def _wake(self, number: int) -> None:
        """Release those who wait for a duel now. Later ones wait on a new event."""
        if changed := self._changes.pop(number, None):
            changed.set()

    def _wake_all(self) -> None:
        for number in list(self._changes):
            self._wake(number)


def _digest(token: str) -> bytes:
    """What a token is looked up by, so that the time taken does not tell how nearly it matches another."""
    return hashlib.sha256(token.encode(errors="replace")).digest()
