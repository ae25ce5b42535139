"""A duel's NPC, as its record keeps it: with its own copy of its style, and of what it knew at the start."""

import os
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from ...agents.notes import Notes
from ...agents.player import Player
from ...agents.reader import Reader
from ...agents.seat import Seat
from ...agents.specs import build_agent, read_agent
from ...rules.duel import Duel
from ...rules.errors import located
from ...rules.match import Plan
from ...rules.position import B, Position
from ...sheets.style_files import DEFAULT_STYLE, Style, load_style, style_record
from ...solver.equilibrium import Progress
from .game import Played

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


class Npc:
    """It is built when first asked, so that reading a duel needs no solve."""

    def __init__(self, record: Record, duel: Duel, seed: int) -> None:
        self.record, self._duel, self._seed = record, duel, seed
        self._player: Player | None = None

    def prepare(self, progress: Progress | None = None) -> Player:
        if self._player is None:
            record = self.record
            options = dict(record["options"])
            if "notes" in record and options.pop("memory", None) and record["agent"] == "noble":
                options["reads"] = True  # the file has changed since; the record has it as it was
            self._player = build_agent(record["agent"], options, self._duel, B, progress)
            if isinstance(self._player, Reader):
                self._player.recall(Notes.restore(record.setdefault("notes", self._player.notes.state())))
        return self._player

    @property
    def memory_file(self) -> Path | None:
        path = "notes" in self.record and self.record["options"].get("memory")
        return Path(path) if path else None

    def after(self, rounds: Sequence[Played], rng: Random | None = None) -> Seat:
        """The agent as these rounds leave it."""
        seat = Seat(self.prepare().fresh(), rng or Random(0))
        for played in rounds:
            seat.learn(played.position, played.reveal(B))
        return seat

    def plan(self, rounds: Sequence[Played], position: Position) -> Plan:
        return self.after(rounds, Random(f"npc {self._seed} {len(rounds)}")).commit(position)
