"""One duel in play, with its NPC and its solution ready."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial

from ...agents.nobles.dial import PASSES_FOR_ONE_SKILL
from ...play.cues import reveal_event, tells_of
from ...play.npc import shows_tells
from ...play.orders import read_adjustment, read_answer, read_bonus
from ...play.playthrough import Played, Playthrough, Ruling
from ...play.rematch import rematch_key
from ...play.review import chance_at, chance_now
from ...play.rivals import noticed_by
from ...play.service import DuelService, Sitting
from ...play.store import ConflictError, Event, Store
from ...play.story import Chronicle, Passage, opening
from ...rules.errors import InputError
from ...rules.position import SIDES, A, Position, read_side, score_for
from ...solver.progress import Progress, split
from ...solver.solution import solve
from .access import GM, Access, new_token
from .replies import AddressView, GmView, PassageView, SeatView, TellView
from .requests import Answer, Order
from .solo import is_alone, mark, may_play_alone, seat_page
from .views import adjustable_name, corrections_of, is_showing, passage_view, public_view, secrets_of, turn_of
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
        self._npc_name = sitting.npc.prepare(preparing).name if sitting.npc else None
        self.tokens = _tokens(service.store, sitting.number, has_npc=sitting.npc is not None)
        self.links = {seat: f"{access.table_url}/play/{token}" for seat, token in self.tokens.items()}
        self.is_alone = is_alone(service.store, sitting.number)

        self._service = service
        self._lock = threading.Lock()
        self._addresses = [
            AddressView(address=address, adapter=adapter)
            for address, adapter in access.link_addresses.items()
        ]
        self._chance_at: Callable[[Position], float] = cache(partial(chance_at, self.solution))
        self._opening = opening(sitting)
        self._chronicle = Chronicle()
        self._told: list[tuple[Passage, PassageView]] = []
        self._views: dict[str, SeatView] = {}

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
        view = self._views.get(seat)
        return view if view and view.version == self.version and not view.winner else None

    def make_views(self, seats: Iterable[str]) -> None:
        """Have these seats' views ready. Any error is left for the seat's own request to meet."""
        with self._lock, suppress(InputError):
            for seat in seats:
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
            self._views.clear()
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
        if seat not in self._views or self._views[seat].version != self.version:
            self._views[seat] = self._new_view(seat)
        return self._views[seat]

    def _new_view(self, seat: str) -> SeatView:
        sitting, playthrough = self.sitting, self.sitting.playthrough
        view = public_view(sitting, seat, self._opening, self._story(), is_alone=self.is_alone)
        if seat == GM or is_showing(playthrough):
            view.chances = self._chances(playthrough)
        if seat != GM:
            return view
        view.npc = self._npc_name
        reader = sitting.reader if playthrough.score is not None else None
        tells = tells_of(sitting)
        return GmView(
            **vars(view),
            number=sitting.number,
            seed=sitting.seed,
            secrets=secrets_of(playthrough),
            tells=[tell.meaning for tell in tells],
            habits=[TellView(**tell._asdict()) for tell in tells],
            tells_hold=shows_tells(sitting.setup["npc"]),
            noticed=noticed_by(reader, sitting.playthrough) if reader else [],
            links=self.links,
            addresses=self._addresses,
            showing=is_showing(playthrough),
            can_undo=bool(playthrough.actions),
            can_spare=playthrough.may_spare,
            adjustable=adjustable_name(sitting.duel),
            stunt=sitting.duel.stunt,
            has_card=sitting.style is not None,
        )

    def _story(self) -> list[PassageView]:
        """A view of each entry. One is made again only if its passage has been, as after an undo."""
        duel, story = self.sitting.duel, self.sitting.playthrough.story
        passages = self._chronicle.passages(self.sitting)
        for place, (entry, passage) in enumerate(zip(story, passages, strict=True)):
            if place >= len(self._told) or self._told[place][0] is not passage:
                self._told[place:] = [(passage, passage_view(duel, entry, passage))]
        return [view for _, view in self._told[: len(story)]]

    def _chances(self, playthrough: Playthrough) -> list[float]:
        """A's expected score at the start and after each entry of the story. The last is as it is now."""
        chances = [self._chance_at(playthrough.duel.start), *map(self._chance_after, playthrough.story)]
        chances[-1] = chance_now(self.solution, playthrough)
        return chances

    def _chance_after(self, entry: Played | Ruling) -> float:
        if isinstance(entry, Played):
            return self._chance_at(entry.round.after)
        if entry.kind in ("adjust", "bonus"):
            return self._chance_at(self.solution.duel.undrawn(entry.after))
        # A side that yields or is spared has lost, whatever the position.
        return score_for(1 - entry.side)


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
