"""The roster as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from ....rules.keys import Key
from ....sheets.sheet_files import roster_folder
from ....sheets.user_roster import Entry
from ..console import print_table, say, warn
from .sheet import games_by_detail, required_keys, sheet_json


def roster_json(entries: Sequence[Entry]) -> dict[str, Any]:
    """What `touche roster --json` prints."""
    roster = {}
    for entry in entries:
        content = {"sheet": sheet_json(entry.sheet)} if entry.sheet else {"problem": entry.problem}
        roster[entry.name] = {"bundled": entry.bundled, "path": str(entry.path), **content}
    return {"folder": str(roster_folder()), "roster": roster}


def print_roster(entries: Sequence[Entry]) -> None:
    """Print each character with the keys that some game requires, and warn of unreadable files."""
    keys = {name: game.Stats.declared[name] for game in games_by_detail() for name in required_keys(game)}
    rows = []
    for entry in entries:
        character = entry.sheet.name if entry.sheet else "(unreadable)"
        values = entry.sheet.values if entry.sheet else {}
        cells = [key.text(values[name]) if name in values else "-" for name, key in keys.items()]
        rows.append([entry.name, character, "bundled" if entry.bundled else "yours", *cells])
    print_table(["Name", "Character", "Whose", *map(_heading, keys.values())], rows, left=3)
    say(f"\nYours are kept in {roster_folder()}")
    for entry in entries:
        if entry.problem:
            warn(entry.problem)


def _heading(key: Key[Any]) -> str:
    # A label of several words is too wide for a column of numbers.
    return key.name if " " in key.label else key.label
