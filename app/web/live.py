"""One duel in play, with its NPC and its solution ready."""

import threading
from contextlib import suppress

from ...agents.nobles.dial import PASSES_FOR_ONE_SKILL
from ...play.cues import reveal_event
from ...play.orders import read_adjustment, read_answer, read_bonus
from ...play.playthrough import Playthrough
from ...play.rematch import rematch_key
from ...play.service import DuelService, Sitting
from ...play.store import ConflictError, Event, Store
from ...rules.errors import InputError
from ...rules.position import SIDES, A, read_side
from ...solver.progress import Progress, split
from ...solver.solution import solve
from .access import GM, Access, new_token
from .replies import SeatView
from .requests import Answer, Order
from .solo import is_alone, mark, may_play_alone, seat_page
from .viewer import Viewer
from .views import corrections_of, turn_of
from .work import check_size

_GONE_ON = "the duel has gone on since you saw it, so nothing was done. Look again."


class WrongAnswerError(InputError):
    """An answer cannot be used. The message speaks only of what was typed, so a player may read it."""


def split_seating(progress: Progress, *, has_npc: bool) -> list[Progress]:
    """A report for a duel's solve, and one for the preparation of any NPC, which takes longer."""
    return split(progress, [1, PASSES_FOR_ONE_SKILL if has_npc else 0])


def lay_table(store: Store, number: int, *, has_npc: bool, alone: bool) -> None:
    """Save what the page adds to a new duel: whether it is played alone, and its players' tokens."""
    mark(store, number, alone=alone)
    _tokens(store, number, has_npc=has_npc)


def _tokens(store: Store, number: int, *, has_npc: bool) -> dict[str, str]:
    seats = [SIDES[A]] if has_npc else SIDES
    return {seat: store.token(number, seat, new_token()) for seat in seats}


class Live:
    """One duel. Its methods block, and any thread may call them. A seat is "a", "b" or "gm".

    Making one solves the duel and prepares its NPC, and raises InputError if the duel is too large.

    Attributes:
        sitting: The duel as it was last read.
        solution: Perfect play, for the winning chance and the review.
        tokens: The token of each side that a person plays.
        links: The address of each such side's page.
        is_alone: Whether the player has no game master, and so also types any real dice of the NPC's.
    """

    def __init__(self, service: DuelService, sitting: Sitting, access: Access, progress: Progress) -> None:
        duel = sitting.duel
        check_size(duel)
        self.sitting = sitting
        solving, preparing = split_seating(progress, has_npc=sitting.npc is not None)
        self.solution = solve(duel, progress=solving)
        npc_name = sitting.npc.prepare(preparing).name if sitting.npc else None
        self.tokens = _tokens(service.store, sitting.number, has_npc=sitting.npc is not None)
        self.links = {seat: f"{access.table_url}/play/{token}" for seat, token in self.tokens.items()}
        self.is_alone = is_alone(service.store, sitting.number)

        self._service = service
        self._lock = threading.Lock()
        self._viewer = Viewer(sitting, self.solution, access, self.links, npc_name)

    @property
    def version(self) -> int:
        """How many events the duel had when it was last read."""
        return len(self.sitting.playthrough.events)

    def current(self) -> Sitting:
        """The duel as it is saved now. Another process may have gone on with it."""
        with self._lock:
            return self._current()

    def view(self, seat: str) -> SeatView:
        """What a seat may see now. For the game master it is a `GmView`."""
        with self._lock:
            self._current()
            view = self._view(seat)
            # A rematch adds no event to this duel, so it cannot be kept with the view of a version.
            page = self._rematch_page(seat) if view.winner and seat != GM else None
            return view.model_copy(update={"rematch_page": page}) if page else view

    def ready_view(self, seat: str) -> SeatView | None:
        """A seat's view of an unfinished duel as it was last read, if that is made. It never blocks."""
        view = self._viewer.latest.get(seat)
        return view if view and view.version == self.version and not view.winner else None

    def renew_views(self) -> None:
        """Have a view ready for each seat that has looked before. Its own request will meet any error."""
        with self._lock, suppress(InputError):
            for seat in self._viewer.latest:
                self._view(seat)

    def play_alone(self) -> str:
        """Make this a duel that is played alone, and give the path of the player's page.

        Raises:
            ConflictError: It has a game master or a second player.
        """
        store, number = self._service.store, self.sitting.number
        with self._lock:
            if not may_play_alone(store, number):
                raise ConflictError(
                    "this duel has a game master or a second player, so it is not played alone."
                )
            mark(store, number, alone=True)
            self.is_alone = True
            self._viewer.latest.clear()
        return seat_page(store, number, SIDES[A])

    def answer(self, seat: str, answer: Answer) -> SeatView:
        """Take a seat's answer, unless it has been taken already, and give that seat's view.

        Raises:
            WrongAnswerError: The text is not a legal choice, guess or roll.
            ConflictError: The duel is not waiting for that answer from that seat.
        """
        with self._lock:
            playthrough = self._current().playthrough
            # An NPC needs nothing but real dice, and one who plays alone has nobody else to roll them.
            acting_as = GM if self.is_alone else seat
            own_needs = {
                turn_of(playthrough, need): need
                for need in playthrough.needs
                if acting_as in (GM, SIDES[need.side])
            }
            correctable = {each.turn: each.side for each in corrections_of(playthrough, acting_as)}
            if need := own_needs.get(answer.turn):
                try:
                    action = read_answer(playthrough, need, answer.text)
                except InputError as error:
                    raise WrongAnswerError(str(error)) from None
                self._act(action | {"turn": answer.turn, "text": answer.text})
            elif side := correctable.get(answer.turn):
                self._act({"kind": "correct", "side": side, "turn": answer.turn, "text": answer.text})
            elif not _was_given(playthrough, acting_as, answer):
                raise ConflictError("the duel is not waiting for that from you now, so nothing was done.")
            return self._view(seat)

    def order(self, order: Order) -> SeatView:
        """Carry out an order, unless it has been carried out already, and give the game master's view.

        Raises:
            ConflictError: The duel has gone on since the order's version.
            InputError: The duel refuses the order.
        """
        with self._lock:
            playthrough = self._current().playthrough
            action, events = _event_of(order, self.sitting), playthrough.events
            asked = _as_asked(action)
            is_repeated = order.version < len(events) and _as_asked(events[order.version]) == asked
            if order.version == len(events):
                self._act(action)
            elif not is_repeated:
                raise ConflictError(_GONE_ON)
            return self._view(GM)

    # The methods below need the lock to be held.

    def _current(self) -> Sitting:
        if self._service.store.length(self.sitting.number) != self.version:
            self.sitting = self._service.open(self.sitting.number, self.sitting.npc)
        return self.sitting

    def _rematch_page(self, seat: str) -> str | None:
        store = self._service.store
        rematch, _ = store.seat_of(rematch_key(self.sitting.number)) or (None, "")
        return seat_page(store, rematch, seat) if rematch else None

    def _act(self, action: Event) -> None:
        try:
            self.sitting = self._service.act(self.sitting, action)
        except ConflictError:
            # The service's own message is written for a terminal.
            raise ConflictError(_GONE_ON) from None

    def _view(self, seat: str) -> SeatView:
        return self._viewer.view(self.sitting, seat, is_alone=self.is_alone)


def _was_given(playthrough: Playthrough, seat: str, answer: Answer) -> bool:
    """Whether this very answer is among the duel's events.

    Only the seat's own events count, or the reply would confirm a guess at the other side's choice.
    """
    return any(
        (event.get("turn"), event.get("text")) == (answer.turn, answer.text) and seat in (GM, event["side"])
        for event in playthrough.events
    )


def _as_asked(event: Event) -> Event:
    """An event without the count that a typed "+2" came to, which is another when the order comes again."""
    return event | {"hp": None} if "text" in event else event


def _event_of(order: Order, sitting: Sitting) -> Event:
    match order.kind:
        case "reveal":
            return reveal_event(sitting, order.habit)
        case "bonus":
            return read_bonus(read_side(order.side), order.text or "")
        case "adjust" if order.text is not None:
            return read_adjustment(sitting.playthrough, read_side(order.side), order.text) | {
                "text": order.text
            }
        case "undo":
            return {"kind": "undo"}
        case "show" | "hide":
            return {"kind": "show", "on": order.kind == "show"}
        case "adjust":
            return {"kind": "adjust", "side": order.side, "hp": order.hp}
        case _:
            return {"kind": order.kind, "side": order.side}
