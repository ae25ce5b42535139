"""The duels that are in play: each with its NPC and solution ready, and those who wait for its next event."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from starlette.concurrency import run_in_threadpool

from ...rules.position import SIDES, Position
from ...solver.equilibrium import Progress
from ...solver.solution import solve
from ..table.game import Game, Played
from ..table.orders import read_answer
from ..table.review import chance_at
from ..table.service import Sitting, Table
from ..table.store import ConflictError, Event
from .access import GM, Access, new_token
from .requests import Answer, Order
from .views import GmView, SeatView, is_showing, public_view, secrets_of, turn_of
from .work import Work, check_size

LONGEST_WAIT = 25
_LOOK_SECONDS = 1.0
"""How often a waiting view looks for events from another process, such as a terminal."""
_MOST_LIVE = 64


class Live:
    """One duel. Its methods block, and any thread may call them."""

    def __init__(self, table: Table, sitting: Sitting, access: Access, progress: Progress) -> None:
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
        self.changed = asyncio.Event()

    def current(self) -> Sitting:
        with self._lock:
            return self._current()

    def view(self, seat: str) -> SeatView:
        sitting = self.current()
        game, view = sitting.game, public_view(sitting, seat)
        if seat == GM or is_showing(game):
            view.npc, view.chances = self._npc, self._chances(game)
        if seat != GM:
            return view
        reader = sitting.reader if game.score is not None else None
        return GmView(
            **vars(view),
            number=sitting.number,
            seed=sitting.seed,
            secrets=secrets_of(game),
            tells=[
                habit.told(sitting.duel.names[1]) for habit in (sitting.style.tells if sitting.style else ())
            ],
            noticed=reader.noticed() if reader else [],
            links=self.links,
            showing=is_showing(game),
            can_undo=bool(game.deeds),
        )

    def answer(self, seat: str, answer: Answer) -> SeatView:
        with self._lock:
            game = self._current().game
            mine = [need for need in game.needs if seat in (GM, SIDES[need.side])]
            if need := next((need for need in mine if turn_of(game, need) == answer.turn), None):
                self._act(read_answer(game, need, answer.text) | {"turn": answer.turn, "text": answer.text})
            # Only a seat's own deeds are compared, or the reply would tell whether a guess at another's was right.
            elif not any(
                (event.get("turn"), event.get("text")) == (answer.turn, answer.text)
                and seat in (GM, event["side"])
                for event in game.events
            ):
                raise ConflictError("the duel is not waiting for that from you now, so nothing was done.")
        return self.view(seat)

    def order(self, order: Order) -> SeatView:
        deed: Event = {"kind": order.kind}
        if order.kind in ("show", "hide"):
            deed = {"kind": "show", "on": order.kind == "show"}
        elif order.kind != "undo":
            deed |= {"side": order.side} | ({"hp": order.hp} if order.kind == "adjust" else {})
        with self._lock:
            events = self._current().game.events
            if order.version == len(events):
                self._act(deed)
            elif events[order.version : order.version + 1] != [deed]:
                raise ConflictError("the duel has gone on since you saw it, so nothing was done. Look again.")
        return self.view(GM)

    def _current(self) -> Sitting:
        if self._table.store.length(self.sitting.number) != len(self.sitting.game.events):
            self.sitting = self._table.open(self.sitting.number, self.sitting.npc)
        return self.sitting

    def _act(self, deed: Event) -> None:
        self.sitting = self._table.act(self.sitting, deed)

    def _chances(self, game: Game) -> list[float]:
        after = [entry.result.after if isinstance(entry, Played) else entry.after for entry in game.story]
        chances = [self._chance(position._replace(lead=0)) for position in (game.duel.start, *after)]
        return chances if game.score is None else [*chances[:-1], game.score]


class Hall:
    """Use it from the event loop alone."""

    def __init__(self, table: Table, access: Access, work: Work) -> None:
        self.table, self.access, self.work = table, access, work
        self._live: OrderedDict[int, Live] = OrderedDict()

    async def live(self, number: int) -> Live:
        """After a restart this prepares the duel's NPC, which may be unfinished work."""
        if number not in self._live:

            def prepare(progress: Progress) -> Live:
                return Live(self.table, self.table.open(number), self.access, progress)

            self.keep(await self.work.result(("live", number), prepare, keep=False))
        self._live.move_to_end(number)
        return self._live[number]

    def keep(self, live: Live) -> None:
        self._live.setdefault(live.sitting.number, live)
        while len(self._live) > _MOST_LIVE:
            self._live.popitem(last=False)

    def drop(self, number: int) -> None:
        if live := self._live.pop(number, None):
            live.changed.set()

    async def view(self, number: int, seat: str, after: int | None, wait: int) -> SeatView:
        """With `after`, it waits so many seconds for a later version."""
        live, clock = await self.live(number), asyncio.get_running_loop()
        end = clock.time() + wait
        while after is not None and clock.time() < end:
            changed = live.changed
            if await run_in_threadpool(self.table.store.length, number) != after:
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), _LOOK_SECONDS)
        return await run_in_threadpool(live.view, seat)

    async def act(self, number: int, deed: Callable[[Live], SeatView]) -> SeatView:
        live = await self.live(number)
        view = await run_in_threadpool(deed, live)
        woken, live.changed = live.changed, asyncio.Event()
        woken.set()
        return view
