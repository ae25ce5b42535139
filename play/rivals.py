"""Rivals: NPCs that remember a player, by name, from one duel to the next.

For each duel the database keeps one `Sighting`, which is the rival's notes on that duel alone. So an undo can
replace it, and a rival's memory is all of its sightings of the player in order.
"""

import json
from contextlib import suppress
from typing import Any

from ..agents.reading.notes import Notes
from ..agents.reading.noticing import choices_in, notice
from ..agents.reading.reader import Reader
from ..agents.view import View
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.match import reveal_of
from ..rules.position import NOBODY, A, B
from ..sheets.kept_games import MissingGameError
from ..sheets.records import duel_record, read_duel_record
from .narration import Narrator
from .npc import Record
from .playthrough import Playthrough
from .rivalry import RESULTS, Rivalry
from .store import SIGNS_OF_DAMAGE, DamagedError, Sighting, Store

# A rival remembers so many of the narration's lines, which is about ten duels' worth.
_MOST_HEARD = 2000
# Until a duel is over, its lines are noted from so many rounds, as each noting tells the duel afresh.
_MOST_ROUNDS_RETOLD = 20
# A rival's answer to a habit is judged at the positions of so many of the latest rounds.
_ROUNDS_JUDGED = 6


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


def rivalry_of(store: Store, duel: Duel) -> Rivalry:
    """The record of B's earlier meetings with A, in any game. Raises DamagedError if it cannot be read."""
    rival, player = duel.b.name, duel.a.name
    notes, _ = _memory(store, rival, player)
    results: list[str] = []
    heard: list[tuple[int, ...]] = []
    for text in store.sightings(rival, player):
        sighting = json.loads(text)
        try:
            # Notes from before results were kept have neither key.
            meeting = Rivalry.read({"last": sighting.get("result", ""), "heard": sighting.get("heard", [])})
        except InputError as error:
            raise _damaged(store, rival, error) from None
        if meeting.last in RESULTS[:-1] or len(Notes.restore(sighting)):
            results.append(meeting.last)
            heard.append(meeting.heard)
    if not results:
        return Rivalry()
    habits = notice(duel, notes.rounds(duel), most=1)
    return Rivalry(
        meetings=len(results),
        won=results.count("won"),
        lost=results.count("lost"),
        drawn=results.count("drawn"),
        last=results[-1],
        noticed=habits[0].when if habits else None,
        heard=tuple(mark for marks in heard for mark in marks)[-_MOST_HEARD:],
        lately=len(heard[-1]),
    )


def sighting_of(playthrough: Playthrough, setup: dict[str, Any], notes: Notes) -> Sighting:
    """What a rival with these `notes` has seen and said in a duel that has these settings."""
    duel, is_over = playthrough.duel, playthrough.score is not None
    narrator = Narrator.of(duel, setup)
    for entry in playthrough.story if is_over else playthrough.story[:_MOST_ROUNDS_RETOLD]:
        narrator.tell(entry)
    meeting = {
        "duel": duel_record(duel),
        "result": {B: "won", A: "lost", NOBODY: "drawn"}[playthrough.winner] if is_over else "unfinished",
        "heard": narrator.told[-_MOST_HEARD:],
    }
    return Sighting(duel.b.name, duel.a.name, notes.latest(duel, len(playthrough.rounds)).state() | meeting)


def noticed_by(reader: Reader, playthrough: Playthrough) -> list[str]:
    """For the game master: each habit that a reader has noticed, and whether that changes its play."""
    duel, rounds = playthrough.duel, reader.notes.rounds(playthrough.duel)
    habits = notice(duel, rounds)
    if not habits:
        return []
    views, memory = [], 0
    for played in playthrough.rounds:
        views.append(View(duel, B, played.round.position, memory=memory))
        memory = reader.remember(memory, reveal_of(duel, played.round, B))
    if any(need.kind != "dice" for need in playthrough.needs):
        views.append(View(duel, B, playthrough.position, memory=memory))
    anyway = f". The best answer to that is what {duel.names[B]} plays anyway, so expect no change"
    return [
        habit.sentence(duel.names[A])
        + anyway * reader.answers_anyway(choices_in(duel, rounds, habit), views[-_ROUNDS_JUDGED:])
        for habit in habits
    ]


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
            raise _damaged(store, rival, error) from None
    return notes, duels


def _damaged(store: Store, rival: str, error: Exception) -> DamagedError:
    return DamagedError(
        f"{store.path}: {rival}'s memory is damaged ({error}). Clear it: touche rivals NAME --clear"
    )
