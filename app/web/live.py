"""The duels that are in play: each with its NPC and solution ready, and those who wait for its next event."""

import asyncio
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from starlette.concurrency import run_in_threadpool

from ...play.orders import read_answer
from ...play.playthrough import Played, Playthrough, Ruling
from ...play.review import chance_at, chance_now
from ...play.service import DuelService, Sitting
from ...play.store import ConflictError, Event
from ...play.story import Chronicle
from ...rules.errors import InputError
from ...rules.position import SIDES, A, Position
from ...solver.equilibrium import Progress
from ...solver.solution import solve
from .access import GM, Access, new_token
from .requests import Answer, Order
from .views import AddressView, GmView, SeatView, is_showing, public_view, secrets_of, turn_of
from .work import MAX_STATES, Work, check_size

LONGEST_WAIT = 25
_LOOK_SECONDS = 1.0
"""How often a waiting view looks for events from another process, such as a terminal."""
# A duel in play takes about 2.5 MB, and 200 bytes for each of its states, so both numbers are limited.
MOST_LIVE = 256
MOST_LIVE_STATES = 64 * MAX_STATES
_GONE_ON = "the duel has gone on since you saw it, so nothing was done. Look again."


class WrongAnswerError(InputError):
    """It speaks only of what was typed, so a player may read it."""


class Live:
    """One duel. Its methods block, and any thread may call them."""

    def __init__(self, table: DuelService, sitting: Sitting, access: Access, progress: Progress) -> None:
        check_size(sitting.duel)
        self._table, self.sitting, self._lock = table, sitting, threading.Lock()
        self.solution = solve(sitting.duel, progress=progress)
        self._npc = sitting.npc.prepare(progress).name if sitting.npc else None
        self._chance: Callable[[Position], float] = cache(partial(chance_at, self.solution))
        self.tokens = {
            seat: table.store.token(sitting.number, seat, new_token())
            for seat in SIDES[: 1 if sitting.npc else 2]
        }
        self.links = {seat: f"{access.table_url}/play/{token}" for seat, token in self.tokens.items()}
        self._addresses = [
            AddressView(address=address, adapter=adapter)
            for address, adapter in access.link_addresses.items()
        ]
        self.changed = asyncio.Event()
        self._chronicle, self._views = Chronicle(), dict[str, SeatView]()
        style = sitting.style
        self._tells = [habit.told(sitting.duel.names[1]) for habit in (style.tells if style else ())]

    def current(self) -> Sitting:
        with self._lock:
            return self._current()

    def view(self, seat: str) -> SeatView:
        with self._lock:
            self._current()
            return self._view(seat)

    def _view(self, seat: str) -> SeatView:
        if seat not in self._views or self._views[seat].version != len(self.sitting.playthrough.events):
            self._views[seat] = self._new_view(self.sitting, seat)
        return self._views[seat]

    def _new_view(self, sitting: Sitting, seat: str) -> SeatView:
        game, view = sitting.playthrough, public_view(sitting, seat, self._chronicle.passages(sitting))
        if seat == GM or is_showing(game):
            view.chances = self._chances(game)
        if seat != GM:
            return view
        view.npc = self._npc
        reader = sitting.reader if game.score is not None else None
        return GmView(
            **vars(view),
            number=sitting.number,
            seed=sitting.seed,
            secrets=secrets_of(game),
            tells=self._tells,
            noticed=reader.noticed() if reader else [],
            links=self.links,
            addresses=self._addresses,
            showing=is_showing(game),
            can_undo=bool(game.actions),
            can_spare=game.may_spare,
        )

    def answer(self, seat: str, answer: Answer) -> SeatView:
        with self._lock:
            game = self._current().playthrough
            mine = [need for need in game.needs if seat in (GM, SIDES[need.side])]
            if need := next((need for need in mine if turn_of(game, need) == answer.turn), None):
                try:
                    deed = read_answer(game, need, answer.text)
                except InputError as error:
                    raise WrongAnswerError(str(error)) from None
                self._act(deed | {"turn": answer.turn, "text": answer.text})
            # Only a seat's own deeds are compared, or the reply would confirm a guess at the other's choice.
            elif not any(
                (event.get("turn"), event.get("text")) == (answer.turn, answer.text)
                and seat in (GM, event["side"])
                for event in game.events
            ):
                raise ConflictError("the duel is not waiting for that from you now, so nothing was done.")
            return self._view(seat)

    def order(self, order: Order) -> SeatView:
        deed: Event = {"kind": order.kind}
        if order.kind in ("show", "hide"):
            deed = {"kind": "show", "on": order.kind == "show"}
        elif order.kind != "undo":
            deed |= {"side": order.side} | ({"hp": order.hp} if order.kind == "adjust" else {})
        with self._lock:
            events = self._current().playthrough.events
            if order.version == len(events):
                self._act(deed)
            elif events[order.version : order.version + 1] != [deed]:
                raise ConflictError(_GONE_ON)
            return self._view(GM)

    def _current(self) -> Sitting:
        if self._table.store.length(self.sitting.number) != len(self.sitting.playthrough.events):
            self.sitting = self._table.open(self.sitting.number, self.sitting.npc)
        return self.sitting

    def _act(self, deed: Event) -> None:
        try:
            self.sitting = self._table.act(self.sitting, deed)
        except ConflictError:  # its own words are for a terminal
            raise ConflictError(_GONE_ON) from None

    def _chances(self, game: Playthrough) -> list[float]:
        """A's expected score at the start and after each entry of the story. The last is as it is now."""
        chances = [self._chance(game.duel.start), *map(self._chance_after, game.story)]
        chances[-1] = chance_now(self.solution, game)
        return chances

    def _chance_after(self, entry: Played | Ruling) -> float:
        if isinstance(entry, Played):
            return self._chance(entry.round.after)
        if entry.kind == "adjust":
            return self._chance(self.solution.duel.undrawn(entry.after))
        # A side that yields or is spared has lost, whatever the position.
        return 0.0 if entry.side == A else 1.0


class Hall:
    """Use it from the event loop alone."""

    def __init__(self, table: DuelService, access: Access) -> None:
        self.table, self.access = table, access
        # Two queues, so that no duel waits to start or resume behind odds, maps and cards.
        self.work, self.seating = Work(), Work()
        self._live: OrderedDict[int, Live] = OrderedDict()
        self._is_closed = False

    def close(self) -> None:
        """Every waiting view is answered at once."""
        self._is_closed = True
        self.work.close()
        self.seating.close()
        for live in self._live.values():
            _wake(live)

    async def seat_of(self, token: str) -> tuple[int, str] | None:
        for number, live in self._live.items():
            for seat, known in live.tokens.items():
                if token.isascii() and secrets.compare_digest(token, known):
                    return number, seat
        number, seat = await run_in_threadpool(self.table.store.seat_of, token) or (None, "")
        return (number, seat) if number is not None and seat in SIDES else None

    async def live(self, number: int) -> Live:
        """After a restart this prepares the duel's NPC, which may be unfinished work."""
        if number not in self._live:

            def prepare(progress: Progress) -> Live:
                return Live(self.table, self.table.open(number), self.access, progress)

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
        if live := self._live.pop(number, None):
            _wake(live)

    async def view(self, number: int, seat: str, after: int | None, wait: int) -> SeatView:
        """With `after`, it waits so many seconds for a later version."""
        live, clock = await self.live(number), asyncio.get_running_loop()
        end = clock.time() + wait
        while True:
            if len(live.sitting.playthrough.events) == after and clock.time() < end and not self._is_closed:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(min(end, clock.time() + _LOOK_SECONDS)):
                        await live.changed.wait()
            view = await run_in_threadpool(live.view, seat)
            if view.version != after or clock.time() >= end or self._is_closed:
                return view

    async def act(self, number: int, deed: Callable[[Live], SeatView]) -> SeatView:
        live = await self.live(number)
        view = await run_in_threadpool(deed, live)
        _wake(live)
        return view


def _wake(live: Live) -> None:
    woken, live.changed = live.changed, asyncio.Event()
    woken.set()
