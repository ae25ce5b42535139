"""Rivals: NPCs that remember a player, by name, from one duel to the next.

For each duel the database keeps one `Sighting`, which is the rival's notes on that duel alone. So an undo can
replace it, and a rival's memory is all of its sightings of the player in order.
"""

import json
from contextlib import suppress
from typing import Any

from ..agents.reading.notes import Notes
from ..agents.reading.noticing import notice
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..sheets.kept_games import MissingGameError
from ..sheets.records import duel_record, read_duel_record
from .npc import Record
from .store import SIGNS_OF_DAMAGE, DamagedError, Sighting, Store


def as_rival(store: Store, npc: Record | None, duel: Duel) -> Record:
    """A copy of an NPC's record that reads the player, and starts with all that it remembers of them.

    Raises:
        InputError: The NPC is not a noble or a reader, or has a memory file.
        DamagedError: Its memory cannot be read.
    """
    if npc is None or npc["agent"] not in ("noble", "reader") or "memory" in npc["options"]:
        raise InputError(
            "a rival is a noble or a reader, and keeps its own memory. Use one, without memory=."
        )
    options = dict(npc["options"])
    if npc["agent"] == "noble":
        options["reads"] = True
    notes, _ = _memory(store, duel.b.name, duel.a.name)
    return npc | {"options": options, "notes": notes.state()}


def sighting_of(duel: Duel, notes: Notes, rounds: int) -> Sighting:
    """What a rival with these `notes` has seen in a duel that has had so many `rounds`."""
    seen = notes.latest(duel, rounds)
    return Sighting(duel.b.name, duel.a.name, seen.state() | {"duel": duel_record(duel)})


def impression_of(store: Store, rival: str, player: str) -> dict[str, Any]:
    """How many `rounds` a rival remembers of a player, and a sentence for each habit that it has `noticed`.

    Raises:
        DamagedError: Its memory cannot be read.
    """
    notes, duels = _memory(store, rival, player)
    # Duels with the same notebook and moves share their notes, so the latest stands for them all.
    latest = {(duel.notebook, duel.openings): duel for duel in duels if notes.rounds(duel)}
    habits = [habit for duel in latest.values() for habit in notice(duel, notes.rounds(duel))]
    return {"rounds": len(notes), "noticed": [habit.sentence(player) for habit in habits]}


def _memory(store: Store, rival: str, player: str) -> tuple[Notes, list[Duel]]:
    """All of a rival's notes on a player, and the duels in which they were taken."""
    notes, duels = Notes(), []
    for text in store.sightings(rival, player):
        try:
            sighting = json.loads(text)
            notes.extend(Notes.restore(sighting))
            # Notes on a game whose file is lost are kept, though they can no longer be put into words.
            with suppress(MissingGameError):
                duels.append(read_duel_record(sighting["duel"]))
        except SIGNS_OF_DAMAGE as error:
            raise DamagedError(
                f"{store.path}: {rival}'s memory is damaged ({error}). Clear it: touche rivals NAME --clear"
            ) from None
    return notes, duels
