"""The duel service: start, go on with, and read back duels. Whatever it returns is already saved."""

import json
import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from ..agents.reading.notes import Notes
from ..agents.reading.noticing import notice
from ..agents.reading.reader import Reader
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.position import SIDES, read_side
from ..sheets.records import duel_record, read_duel_record
from ..sheets.style_files import Style
from ..solver.equilibrium import Progress
from .npc import Npc, Record, shows_tells, style_of
from .playthrough import Playthrough
from .store import DamagedError, Event, MissingError, Sighting, Store, database_path

_DAMAGE = (InputError, KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError)


@dataclass(frozen=True, eq=False)
class Sitting:
    """One saved duel, at one moment."""

    number: int
    started: str
    setup: dict[str, Any]
    playthrough: Playthrough
    npc: Npc | None

    @property
    def duel(self) -> Duel:
        return self.playthrough.duel

    @property
    def seed(self) -> int:
        return self.setup["seed"]

    @cached_property
    def style(self) -> Style | None:
        return style_of(self.setup["npc"])

    @property
    def reader(self) -> Reader | None:
        """The NPC as it is now, if it reads the player."""
        return self.npc and self.npc.reader_after(self.playthrough.rounds)


def can_be_won(duel: Duel) -> bool:
    """Whether any choices and dice at all lead to a blow."""
    odds = duel.odds
    possible_outcomes = odds.transitions[odds.transition_chance > 0, 3]
    return bool(odds.blows[possible_outcomes].any())


class DuelService:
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
        key: str | None = None,
        progress: Progress | None = None,
    ) -> Sitting:
        """`npc` is from `npc_record`, or None for two people. A `rival` remembers the player by name.

        Raises InputError, and saves nothing, if nobody could win the duel.
        """
        if not can_be_won(duel):
            a, b = duel.names
            raise InputError(
                f"neither {a} nor {b} can ever hit the other. This duel would never end: it is a draw. "
                "Change a sheet or a rule."
            )
        seed = secrets.randbelow(10**6) if seed is None else seed
        # A copy, since a reader's notes are added to it.
        npc = self._as_rival(npc, duel) if rival else npc and dict(npc)
        agent = Npc(npc, duel, seed) if npc else None
        if agent:
            agent.prepare(progress)
        setup = duel_record(duel) | {
            "seed": seed,
            "typed": [SIDES[side] for side in typed],
            "npc": npc,
            "rival": rival,
        }
        playthrough = Playthrough(duel, seed, typed, agent and agent.plan, [])
        return replace(
            self.open(self.store.create(setup, playthrough.events, key)), playthrough=playthrough, npc=agent
        )

    def open(self, number: int, npc: Npc | None = None) -> Sitting:
        """Read a duel. This solves nothing. `npc` is its agent, if the caller has it already."""
        stored = self.store.read(number)
        try:
            setup, duel = stored.setup, read_duel_record(stored.setup)
            npc = npc or (Npc(setup["npc"], duel, setup["seed"]) if setup["npc"] else None)
            typed = [read_side(side) for side in setup["typed"]]
            playthrough = Playthrough(
                duel, setup["seed"], typed, npc and npc.plan, stored.events, drawing=False
            )
            _check(setup, stored.started)
        except _DAMAGE as error:
            raise self.store.damaged(number, error) from None
        return Sitting(number, stored.started, setup, playthrough, npc)

    def act(self, sitting: Sitting, action: Event) -> Sitting:
        """Do one action, or an undo. It is refused if the duel has gone on since `sitting`."""
        before = sitting.playthrough
        after = replace(sitting, playthrough=before.then(action))
        reader = after.reader if after.playthrough.rounds != before.rounds else None
        sighting = None
        if reader and after.setup["rival"]:
            seen = reader.notes.latest(after.duel, len(after.playthrough.rounds))
            sighting = Sighting(
                after.duel.b.name, after.duel.a.name, seen.state() | {"duel": duel_record(after.duel)}
            )
        self.store.append(
            sitting.number, len(before.events), after.playthrough.events[len(before.events) :], sighting
        )
        if reader and after.npc and after.npc.memory_file:
            try:
                reader.notes.save(after.npc.memory_file)
            except InputError as error:  # the action is done, so it must not seem refused
                logging.getLogger(__name__).warning(f"Warning: the duel goes on, but {error}")
        return after

    def summaries(self) -> list[dict[str, Any]]:
        """Of every duel. A damaged one is listed as such, and hides no other."""
        summaries = []
        for number in self.store.numbers():
            summary = {
                "number": number,
                "started": "",
                "variant": "",
                "names": [],
                "score": None,
                "result": "damaged",
            }
            with suppress(DamagedError, MissingError):
                sitting = self.open(number)
                summary |= {
                    "started": sitting.started,
                    "variant": sitting.duel.variant,
                    "names": sitting.duel.names,
                }
                summary |= {"score": sitting.playthrough.score, "result": sitting.playthrough.result}
            summaries.append(summary)
        return summaries

    def impression(self, rival: str, player: str) -> dict[str, Any]:
        """How many rounds a rival remembers of a player, and what it has noticed in them."""
        notes, duels = self._memory(rival, player)
        games = {id(rounds): duel for duel in duels if (rounds := notes.rounds(duel))}.values()
        noticed = [habit.sentence(player) for duel in games for habit in notice(duel, notes.rounds(duel))]
        return {"rounds": len(notes), "noticed": noticed}

    def _memory(self, rival: str, player: str) -> tuple[Notes, list[Duel]]:
        notes, duels = Notes(), []
        for text in self.store.sightings(rival, player):
            try:
                notes.extend(Notes.restore(state := json.loads(text)))
                duels.append(read_duel_record(state["duel"]))
            except _DAMAGE as error:
                mend = "Clear it: touche rivals NAME --clear"
                raise DamagedError(
                    f"{self.store.path}: {rival}'s memory is damaged ({error}). {mend}"
                ) from None
        return notes, duels

    def _as_rival(self, npc: Record | None, duel: Duel) -> Record:
        if npc is None or npc["agent"] not in ("noble", "reader") or "memory" in npc["options"]:
            raise InputError(
                "a rival is a noble or a reader, and keeps its own memory. Use one, without memory=."
            )
        options = npc["options"] | ({"reads": True} if npc["agent"] == "noble" else {})
        return npc | {"options": options, "notes": self._memory(duel.b.name, duel.a.name)[0].state()}


def _check(setup: dict[str, Any], started: str) -> None:
    """Read now what is needed only later, so that damage is named as such."""
    datetime.fromisoformat(started).astimezone()
    fields.truth(setup["rival"])
    if record := setup["npc"]:
        style_of(record)
        shows_tells(record)
        Notes.restore(record.get("notes", Notes().state()))


@contextmanager
def open_service(*, saving: bool = True) -> Iterator[DuelService]:
    """The user's own duels, or without `saving` a table that keeps nothing."""
    with closing(Store(database_path() if saving else None)) as store:
        yield DuelService(store)
