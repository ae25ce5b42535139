"""A duel's NPC, as its record keeps it: with its own copy of its style, and of what it knew at the start."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from ..agents.nobles.dial import DEFAULT_SKILL, read_skill
from ..agents.player import Player
from ..agents.reading.notes import Notes
from ..agents.reading.reader import Reader
from ..agents.seat import Seat
from ..agents.specs import build_agent, read_agent
from ..rules.duel import Duel
from ..rules.errors import located
from ..rules.match import Plan, reveal_of
from ..rules.position import B, Position
from ..sheets.style_files import DEFAULT_STYLE, Style, load_style, style_record
from ..solver.equilibrium import Progress
from .playthrough import Played

Record = dict[str, Any]


def npc_record(agent: str) -> Record:
    """From `NAME[:key=value,...]`. Paths are made absolute, as the duel may be resumed from elsewhere."""
    name, given = read_agent(agent)
    options: dict[str, Any] = dict(given)
    with located(f"agent {name}"):
        if name == "noble" or (name == "ppo" and "style" in options):
            with located("style"):
                options["style"] = style_record(load_style(options.get("style", DEFAULT_STYLE)))
        for key in {"path", "memory"} & set(options) if name != "python" else ():
            options[key] = os.path.abspath(os.path.expanduser(options[key]))  # noqa: PTH100, PTH111
    return {"agent": name, "options": options}


def style_of(record: Record | None) -> Style | None:
    style = record and record["agent"] != "python" and record["options"].get("style")
    return load_style(dict(style)) if style else None


def shows_tells(record: Record | None) -> bool:
    """At skill 100 the style chooses nothing, so a tell would be false."""
    if record is None or record["agent"] not in ("noble", "ppo"):
        return False
    return (
        read_skill(record["options"].get("skill", DEFAULT_SKILL if record["agent"] == "noble" else 100)) < 100
    )


class Npc:
    """It is built when first asked, so that reading a duel needs no solve."""

    def __init__(self, record: Record, duel: Duel, seed: int) -> None:
        self.record, self._duel, self._seed = record, duel, seed
        self._player: Player | None = None
        self._seat: Seat | None = None
        self._seen: list[Played] = []
        self._rng, self._lock = Random(), threading.RLock()

    def prepare(self, progress: Progress | None = None) -> Player:
        with self._lock:
            if self._player is None:
                record = self.record
                options = dict(record["options"])
                if "notes" in record and options.pop("memory", None) and record["agent"] == "noble":
                    options["reads"] = True  # the file has changed since; the record has it as it was
                player = build_agent(record["agent"], options, self._duel, B, progress)
                if isinstance(player, Reader):
                    player.recall(Notes.restore(record.setdefault("notes", player.notes.state())))
                self._player = player
            return self._player

    @property
    def memory_file(self) -> Path | None:
        path = "notes" in self.record and self.record["options"].get("memory")
        return Path(path) if path else None

    def plan(self, rounds: Sequence[Played], position: Position) -> Plan:
        with self._lock:
            seat = self._after(rounds)
            self._rng.seed(f"npc {self._seed} {len(rounds)}")
            return seat.commit(position)

    def reader_after(self, rounds: Sequence[Played]) -> Reader | None:
        """A copy of the agent as these rounds leave it, if it reads the player."""
        with self._lock:
            reader = self._after(rounds).player.fresh() if "notes" in self.record else None
        return reader if isinstance(reader, Reader) else None

    def _after(self, rounds: Sequence[Played]) -> Seat:
        """An agent sees each round once. Only when one is undone does a fresh agent watch from the start."""
        seat, known = self._seat, len(self._seen)
        if seat is None or list(rounds[:known]) != self._seen:
            seat, known = Seat(self.prepare().fresh(), self._rng), 0
        self._seat = None  # in case the agent fails half-way
        for played in rounds[known:]:
            seat.learn(played.round.position, reveal_of(self._duel, played.round, B))
        self._seat, self._seen = seat, list(rounds)
        return seat
