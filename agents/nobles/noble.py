"""The noble: a style at a skill, who may also read the player."""

import os
from collections.abc import Mapping
from pathlib import Path

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.position import A
from ...sheets.storage.files import writable
from ...sheets.style_files import DEFAULT_STYLE, load_style
from ...solver.progress import Progress
from ...solver.solution import equilibrium_of
from ..basic import Nash
from ..player import Player
from ..reading.notes import Notes
from ..reading.reader import DEFAULT_RISK, Floors, Reader
from .dial import DEFAULT_SKILL, SKILLS, Dial, read_skill
from .habits import Habits
from .master import Master

READER_KEYS = ("risk", "memory")
NOBLE_KEYS = ("skill", "style", "reads", *READER_KEYS)


def dial_options(
    options: Mapping[str, str], duel: Duel, side: int, skill: int, style: str
) -> tuple[int, Habits]:
    """Read an agent's options `skill` and `style`, whose defaults are the arguments of those names.

    Returns:
        The skill, and the style's habits for this side of this duel.

    Raises:
        InputError: One of the two is wrong.
    """
    with located("skill"):
        skill = read_skill(options.get("skill", skill))
    with located("style"):
        return skill, Habits(load_style(options.get("style", style)), duel, side)


def make_noble(options: Mapping[str, str], duel: Duel, side: int, progress: Progress | None) -> Player:
    """Seat the agent `noble`, whose options are NOBLE_KEYS. Raises InputError if one is wrong."""
    skill, habits = dial_options(options, duel, side, DEFAULT_SKILL, DEFAULT_STYLE)
    has_reading_options = any(key in options for key in READER_KEYS)
    with located("reads"):
        reads = fields.truth(options.get("reads", has_reading_options))
    if has_reading_options and not reads:
        raise InputError("reads: risk and memory belong to reading. Write reads=true, or remove them.")
    reading = _reading(options) if reads else None
    dial = Dial(habits, progress=progress)
    noble = dial.player(skill, f"noble:skill={skill},style={habits.style.name}")
    if skill == SKILLS["master"]:
        noble = Master(noble, equilibrium_of(duel, progress))
    if reading is None:
        return noble
    return Reader(f"{noble.name},reads=true", noble, Floors(dial.method, dial.floors(noble)), *reading)


def make_reader(options: Mapping[str, str], duel: Duel, side: int, progress: Progress | None) -> Player:
    """Seat the agent `reader`, whose options are READER_KEYS. Raises InputError if one is wrong."""
    reading = _reading(options)
    equilibrium = equilibrium_of(duel, progress)
    floors = Floors(equilibrium.method, equilibrium.lowest if side == A else equilibrium.highest)
    return Reader("reader", Nash(duel, side), floors, *reading)


def _reading(options: Mapping[str, str]) -> tuple[float, Notes, Path | None]:
    """The reader's risk, its notes, and the file that they are kept in."""
    with located("risk"):
        risk = fields.chance(options.get("risk", DEFAULT_RISK))
    if "memory" not in options:
        return risk, Notes(), None
    with located("memory"):
        path = Path(os.path.expanduser(options["memory"]))  # noqa: PTH111
        if path.is_file():
            return risk, Notes.load(path), path
        # A file that could not be saved is refused now, and not after the duel.
        writable(path)
        return risk, Notes(), path
