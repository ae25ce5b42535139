"""The duel service: start, go on with, and read back duels. Whatever it returns is already saved."""

import logging
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from ..agents.reading.notes import Notes
from ..agents.reading.reader import Reader
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.position import SIDES, read_side
from ..sheets.kept_games import MissingGameError, keep_game
from ..sheets.records import duel_record, read_duel_record
from ..sheets.style_files import Style
from ..solver.progress import Progress
from .events import Event
from .npc import Npc, Record, shows_tells, style_of
from .playthrough import Playthrough
from .possibilities import can_be_won, has_dice
from .rivalry import Rivalry
from .rivals import as_rival, impression_of, rivalry_of, sighting_of
from .store import SIGNS_OF_DAMAGE, DamagedError, MissingError, Store, database_path

# A seed that nobody gave is kept short, so that it is easy to type again.
_SEEDS = 10**6


@dataclass(frozen=True, eq=False)
class Sitting:
    """One saved duel, at one moment.

    Attributes:
        number: Its number in the database.
        started: When it began, in ISO 8601.
        setup: Its sheets, rules, seed and NPC, as docs/files.md describes them.
        playthrough: Where its events leave it.
        npc: The agent that plays B, or None for two people.
    """

    number: int
    started: str
    setup: dict[str, Any]
    playthrough: Playthrough
    npc: Npc | None

    @property
    def duel(self) -> Duel:
        """What is being played."""
        return self.playthrough.duel

    @property
    def seed(self) -> int:
        """The seed of the computer's dice, the NPC's choices and the narration."""
        return self.setup["seed"]

    @property
    def style(self) -> Style | None:
        """The NPC's style, if it has one."""
        return self.npc.style if self.npc else None

    @property
    def reader(self) -> Reader | None:
        """The NPC as it is now, if it reads the player."""
        return self.npc.reader_after(self.playthrough.rounds) if self.npc else None


class DuelService:
    """Plays the duels of one `store`. Any method raises StoreError if the database cannot be used."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def start(
        self,
        duel: Duel,
        npc: Record | None,
        *,
        seed: int | None = None,
        typed: Sequence[int] = (),
        rival: bool = False,
        stakes: str | None = None,
        called: Sequence[str] = (),
        key: str | None = None,
        along: Callable[[int], object] | None = None,
        progress: Progress | None = None,
    ) -> Sitting:
        """Start a duel, and save it.

        Args:
            duel: What is to be played.
            npc: Who plays B, from `npc_record`, or None for two people.
            seed: Decides all that the computer draws. By default it is random.
            typed: The sides that roll real dice and type them in.
            rival: Whether the NPC remembers the player, by name, from duel to duel.
            stakes: What the duel is fought for, in a line for the narration.
            called: The name by which each side was asked for, such as its name in the roster.
            key: A name for this request, by which `Store.seat_of` finds the duel again.
            along: Saves more about the duel in the same transaction, as `Store.create` describes.
            progress: Is told how far the NPC's preparation has come.

        Returns:
            The duel, waiting for its first action.

        Raises:
            InputError: Nobody could win, there are no dice to type, or the NPC cannot be made. Nothing is
                saved.
        """
        _check_playable(duel, typed)
        if seed is None:
            seed = secrets.randbelow(_SEEDS)
        story: dict[str, Any] = {}
        if stakes and stakes.strip():
            with located("stakes"):
                story["stakes"] = fields.line_of_text(stakes)
        if rival:
            npc = as_rival(self.store, npc, duel)
            story["rivalry"] = rivalry_of(self.store, duel).record()
        agent = None
        if npc:
            # Preparing a reader adds its notes to the record, which must not be the caller's own.
            npc = dict(npc)
            agent = Npc(npc, duel, seed)
            agent.prepare(progress)
        setup = duel_record(duel) | {
            "seed": seed,
            "typed": [SIDES[side] for side in typed],
            "npc": npc,
            "rival": rival,
            **story,
        }
        # An order knows a duelist by any part of their own name, so only other names need to be kept.
        if any(
            other.casefold() not in name.casefold() for other, name in zip(called, duel.names, strict=False)
        ):
            setup["called"] = list(called)
        playthrough = Playthrough(duel, seed, typed, agent.plan if agent else None, [])
        if self.store.path:
            keep_game(type(duel))
        number = self.store.create(setup, playthrough.events, key, along=along)
        return replace(self.open(number), playthrough=playthrough, npc=agent)

    def open(self, number: int, npc: Npc | None = None) -> Sitting:
        """Read a saved duel. This solves nothing.

        Args:
            number: Which duel.
            npc: Its agent, if the caller has that already.

        Raises:
            MissingError: There is no such duel.
            DamagedError: Its rows make no sense.
            MissingGameError: It is of a designer's game that is not at hand.
        """
        stored = self.store.read(number)
        setup = stored.setup
        try:
            duel = read_duel_record(setup)
            if npc is None and setup["npc"]:
                npc = Npc(setup["npc"], duel, setup["seed"])
            typed = [read_side(side) for side in setup["typed"]]
            planner = npc.plan if npc else None
            playthrough = Playthrough(duel, setup["seed"], typed, planner, stored.events, drawing=False)
            _check_the_rest(setup, stored.started)
        except MissingGameError as error:
            raise MissingGameError(f"duel {number}: {error}") from None
        except SIGNS_OF_DAMAGE as error:
            raise self.store.damaged(number, error) from None
        return Sitting(number, stored.started, setup, playthrough, npc)

    def act(self, sitting: Sitting, event: Event) -> Sitting:
        """Add one event from a person to a duel, and save it with the draws that follow.

        Args:
            sitting: The duel as the person saw it.
            event: An action, an undo or a show.

        Returns:
            The duel afterwards.

        Raises:
            ConflictError: The duel has gone on since `sitting`, or is not waiting for that action.
            InputError: The event breaks the rules.
        """
        before = sitting.playthrough
        playthrough = before.then(event)
        after = replace(sitting, playthrough=playthrough)
        # A reader's notes change only when a round is finished or undone, and a rival's record with the
        # result.
        has_changed = (playthrough.rounds, playthrough.score) != (before.rounds, before.score)
        reader = after.reader if has_changed else None
        sighting = None
        if reader and after.setup["rival"]:
            sighting = sighting_of(playthrough, after.setup, reader.notes)
        known = len(before.events)
        self.store.append(sitting.number, known, playthrough.events[known:], sighting)
        if reader and after.npc and after.npc.memory_file:
            try:
                reader.notes.save(after.npc.memory_file)
            except InputError as error:
                # The event is saved, so it must not seem to have been refused.
                logging.getLogger(__name__).warning(f"Warning: the duel goes on, but {error}")
        return after

    def summaries(self, progress: Progress | None = None) -> list[dict[str, Any]]:
        """Each duel's `number`, `started`, `variant`, `names`, `score` and `result`.

        A damaged duel has the result "damaged", and one that lacks its game's file says that. Neither hides
        another. `progress` is told how many have been read.
        """
        numbers, summaries = self.store.numbers(), []
        for number in numbers:
            summaries.append(self._summary(number))
            if progress:
                progress(len(summaries), len(numbers))
        return summaries

    def impression(self, rival: str, player: str) -> dict[str, Any]:
        """How many `rounds` a rival remembers of a player, and what it has `noticed` in them.

        Raises:
            DamagedError: Its memory cannot be read.
        """
        return impression_of(self.store, rival, player)

    def _summary(self, number: int) -> dict[str, Any]:
        try:
            sitting = self.open(number)
        except (DamagedError, MissingError, MissingGameError) as error:
            return {
                "number": number,
                "started": "",
                "variant": "",
                "names": [],
                "score": None,
                "result": "its game's file is missing" if isinstance(error, MissingGameError) else "damaged",
            }
        return {
            "number": number,
            "started": sitting.started,
            "variant": sitting.duel.variant,
            "names": sitting.duel.names,
            "score": sitting.playthrough.score,
            "result": sitting.playthrough.result,
        }


@contextmanager
def open_service(*, saving: bool = True) -> Iterator[DuelService]:
    """The service for the user's own duels, or without `saving` one that keeps nothing.

    Raises:
        StoreError: The database cannot be opened.
    """
    with closing(Store(database_path() if saving else None)) as store:
        yield DuelService(store)


def _check_playable(duel: Duel, typed: Sequence[int]) -> None:
    if not can_be_won(duel):
        a, b = duel.names
        raise InputError(
            f"neither {a} nor {b} can ever hit the other. {duel.words.stalemate} Change a sheet or a rule."
        )
    if typed and not has_dice(duel):
        raise InputError(f"{duel.title} has no dice, so there are none to type. Start it without typed dice.")


def _check_the_rest(setup: dict[str, Any], started: str) -> None:
    """Read the parts of a saved duel that are needed only later, so that damage is named as such now."""
    datetime.fromisoformat(started).astimezone()
    fields.truth(setup["rival"])
    fields.optional(fields.line_of_text)(setup.get("stakes"))
    Rivalry.read(setup.get("rivalry", {}))
    if record := setup["npc"]:
        style_of(record)
        shows_tells(record)
        if "notes" in record:
            Notes.restore(record["notes"])
