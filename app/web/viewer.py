"""The views of one duel, each made once however many pages ask for it."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ...play.cues import tells_of
from ...play.npc import shows_tells
from ...play.playthrough import Played, Playthrough, Ruling
from ...play.review import chance_at, chance_now
from ...play.rivals import noticed_by
from ...play.service import Sitting
from ...play.story import Chronicle, Passage
from ...rules.position import Position, score_for
from ...solver.solution import Solution
from .access import GM, Access
from .replies import AddressView, GmView, PassageView, SeatView, TellView
from .unchanging import unchanging_of
from .views import adjustable_name, is_showing, passage_view, public_view, seat_view, secrets_of


class Viewer:
    """Makes each seat's view of a duel as it goes on. Only one thread at a time may call `view`.

    Args:
        sitting: The duel, at any moment.
        solution: Perfect play, for the winning chance.
        access: Who may reach the server.
        links: The address of each player's page.
        npc_name: What the game master's screen calls the NPC, if there is one.

    Attributes:
        latest: The view that was last made for each seat.
    """

    def __init__(
        self,
        sitting: Sitting,
        solution: Solution,
        access: Access,
        links: dict[str, str],
        npc_name: str | None,
    ) -> None:
        self.latest: dict[str, SeatView] = {}
        self._solution = solution
        self._links = links
        self._npc_name = npc_name
        self._addresses = [
            AddressView(address=address, adapter=adapter)
            for address, adapter in access.link_addresses.items()
        ]
        self._unchanging = unchanging_of(sitting)
        self._chance_at: Callable[[Position], float] = cache(partial(chance_at, solution))
        self._chronicle = Chronicle()
        self._told: list[tuple[Passage, PassageView]] = []
        self._public: SeatView | None = None

    def view(self, sitting: Sitting, seat: str, *, is_alone: bool) -> SeatView:
        """What a seat may see of the duel at this moment. For the game master it is a `GmView`."""
        playthrough = sitting.playthrough
        version = len(playthrough.events)
        view = self.latest.get(seat)
        if view and view.version == version:
            return view

        if self._public is None or self._public.version != version:
            self._public = public_view(sitting, self._unchanging, self._story(sitting))
        view = seat_view(self._public, playthrough, seat, is_alone=is_alone)
        if seat == GM or is_showing(playthrough):
            view.chances = self._chances(playthrough)
        if seat == GM:
            view = self._with_secrets(view, sitting)
        self.latest[seat] = view
        return view

    def _with_secrets(self, view: SeatView, sitting: Sitting) -> GmView:
        playthrough = sitting.playthrough
        reader = sitting.reader if playthrough.score is not None else None
        tells = tells_of(sitting)
        fields: dict[str, Any] = vars(view) | {"npc": self._npc_name}
        return GmView(
            **fields,
            number=sitting.number,
            seed=sitting.seed,
            secrets=secrets_of(playthrough),
            tells=[tell.meaning for tell in tells],
            habits=[TellView(**tell._asdict()) for tell in tells],
            tells_hold=shows_tells(sitting.setup["npc"]),
            noticed=noticed_by(reader, playthrough) if reader else [],
            links=self._links,
            addresses=self._addresses,
            showing=is_showing(playthrough),
            can_undo=bool(playthrough.actions),
            can_spare=playthrough.may_spare,
            adjustable=adjustable_name(sitting.duel),
            stunt=sitting.duel.stunt,
            has_card=sitting.style is not None,
        )

    def _story(self, sitting: Sitting) -> list[PassageView]:
        """A view of each entry. One is made again only if its passage has been, as after an undo."""
        duel, story = sitting.duel, sitting.playthrough.story
        passages = self._chronicle.passages(sitting)
        for place, (entry, passage) in enumerate(zip(story, passages, strict=True)):
            if place >= len(self._told) or self._told[place][0] is not passage:
                self._told[place:] = [(passage, passage_view(duel, entry, passage))]
        return [view for _, view in self._told[: len(story)]]

    def _chances(self, playthrough: Playthrough) -> list[float]:
        """A's expected score at the start and after each entry of the story. The last is as it is now."""
        chances = [self._chance_at(playthrough.duel.start), *map(self._chance_after, playthrough.story)]
        chances[-1] = chance_now(self._solution, playthrough)
        return chances

    def _chance_after(self, entry: Played | Ruling) -> float:
        if isinstance(entry, Played):
            return self._chance_at(entry.round.after)
        if entry.kind in ("adjust", "bonus"):
            return self._chance_at(self._solution.duel.undrawn(entry.after))
        # A side that yields or is spared has lost, whatever the position.
        return score_for(1 - entry.side)
