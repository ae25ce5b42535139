"""A duel's NPC, as its record keeps it: with its own copy of its style, and of what it knew at the start."""

import os
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from ..agents.nobles.dial import read_skill
from ..agents.nobles.habits import Habits
from ..agents.player import Player
from ..agents.reading.notes import Notes
from ..agents.reading.reader import Reader
from ..agents.seat import Seat
from ..agents.specs import build_agent, default_skill, read_agent
from ..rules.duel import Duel
from ..rules.errors import located
from ..rules.match import Plan, reveal_of
from ..rules.position import B, Position
from ..sheets.style_files import DEFAULT_STYLE, Style, load_style, style_record
from ..solver.progress import Progress
from .playthrough import Played

# An NPC as a saved duel keeps it: its `agent`, its `options` and, if it reads the player, its `notes`.
Record = dict[str, Any]

_PERFECT_SKILL = 100


def npc_record(agent: str) -> Record:
    """The record of the agent `NAME[:key=value,...]`, with its own copy of any style.

    Paths are made absolute, as the duel may be resumed from another folder.

    Raises:
        InputError: The agent or its style cannot be read.
    """
    name, given = read_agent(agent)
    options: dict[str, Any] = dict(given)
    with located(f"agent {name}"):
        if name == "noble" or (default_skill(name) is not None and "style" in options):
            with located("style"):
                options["style"] = style_record(load_style(options.get("style", DEFAULT_STYLE)))
        if name == "dial" and options.get("of"):
            options["of"] = npc_record(options["of"])
        # The options of a user's own agent mean whatever that agent makes of them.
        if name != "python":
            for key in {"path", "memory"} & set(options):
                options[key] = os.path.abspath(os.path.expanduser(options[key]))  # noqa: PTH100, PTH111
    return {"agent": name, "options": options}


def style_of(record: Record | None) -> Style | None:
    """The style in an NPC's record, if it has one."""
    if not record or record["agent"] == "python":
        return None
    style = record["options"].get("style")
    return load_style(dict(style)) if style else None


def shows_tells(record: Record | None) -> bool:
    """Whether an NPC's tells can be true. At skill 100 no habit costs it anything, so they are false."""
    default = default_skill(record["agent"]) if record else None
    if record is None or default is None:
        return False
    return read_skill(record["options"].get("skill", default)) < _PERFECT_SKILL


class Npc:
    """The agent that plays B in one saved duel. Threads may share one.

    The agent is built when it is first needed, so that reading a duel needs no solve.

    Args:
        record: From `npc_record`. If the agent reads the player, its first notes are added to this.
        duel: What it plays.
        seed: Decides its choices.
    """

    def __init__(self, record: Record, duel: Duel, seed: int) -> None:
        self.record = record
        self._duel = duel
        self._seed = seed
        self._player: Player | None = None
        self._seat: Seat | None = None
        self._seen: list[Played] = []
        self._rng = Random()
        self._lock = threading.RLock()

    @cached_property
    def style(self) -> Style | None:
        """Its style, if it has one."""
        return style_of(self.record)

    @cached_property
    def habits(self) -> Habits | None:
        """That style as it applies in this duel."""
        return None if self.style is None else Habits(self.style, self._duel, B)

    def prepare(self, progress: Progress | None = None) -> Player:
        """The agent, which is built if this is the first call. Raises InputError if it cannot be."""
        with self._lock:
            if self._player is None:
                self._player = self._build(progress)
            return self._player

    def _build(self, progress: Progress | None) -> Player:
        record = self.record
        options = dict(record["options"])
        if "notes" in record:
            # The memory file may have changed since the duel began, and the record has it as it was.
            had_memory = options.pop("memory", None)
            if had_memory and record["agent"] == "noble":
                options["reads"] = True
        player = build_agent(record["agent"], options, self._duel, B, progress)
        if isinstance(player, Reader):
            record.setdefault("notes", player.notes.state())
            player.recall(Notes.restore(record["notes"]))
        return player

    @property
    def memory_file(self) -> Path | None:
        """The file in which a reader keeps its notes, if it has one."""
        path = "notes" in self.record and self.record["options"].get("memory")
        return Path(path) if path else None

    def plan(self, rounds: Sequence[Played], position: Position) -> Plan:
        """Draw the plan for the round that follows `rounds`, in which the sides choose at `position`."""
        with self._lock:
            seat = self._seat_after(rounds)
            self._rng.seed(f"npc {self._seed} {len(rounds)}")
            return seat.commit(position)

    def reader_after(self, rounds: Sequence[Played]) -> Reader | None:
        """A copy of the agent as these rounds leave it, if it reads the player."""
        with self._lock:
            reader = self._seat_after(rounds).player.fresh() if "notes" in self.record else None
        return reader if isinstance(reader, Reader) else None

    def _seat_after(self, rounds: Sequence[Played]) -> Seat:
        """The agent once it has seen these rounds. After an undo, a fresh one watches from the start."""
        seat, known = self._seat, len(self._seen)
        if seat is None or list(rounds[:known]) != self._seen:
            seat, known = Seat(self.prepare().fresh(), self._rng), 0
        # If the agent fails half-way, the next call must start afresh.
        self._seat = None
        for played in rounds[known:]:
            seat.learn(played.round.position, reveal_of(self._duel, played.round, B))
        self._seat, self._seen = seat, list(rounds)
        return seat
