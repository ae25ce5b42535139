"""Saving a character by its own name, for an editor whose user never sees the names of the roster's files."""

from collections.abc import Container, Mapping
from itertools import count
from pathlib import Path

from ..rules.errors import InputError
from ..rules.sheet import Sheet
from .importing import MAX_TEXT
from .storage.files import read_text, written_whole
from .user_roster import (
    ASSUMED,
    MAX_NAME,
    default_name,
    list_roster,
    new_file,
    remove_from_roster,
    sheet_toml,
)


class NamesakeError(InputError):
    """Another of the user's characters has that name."""


def save_character(
    sheet: Sheet, *, was: str | None = None, replace: bool = False, assumed: Mapping[str, str] | None = None
) -> str:
    """Add a character to the roster, or change or rename one. A bundled one is neither replaced nor hidden.

    Args:
        sheet: The character.
        was: The name in the roster of the character that was edited. If that one is bundled, or is gone, the
            sheet is added as a new one.
        replace: Whether it may replace another of the user's characters that has the same name.
        assumed: Notes by key, to keep in the file as comments.

    Returns:
        The name that now loads it.

    Raises:
        NamesakeError: It would replace another character, and `replace` is false.
        InputError: A file cannot be written or removed.
    """
    entries = list_roster()
    own = {entry.name: entry for entry in entries if entry.sheet and not entry.bundled}
    edited = own.get(was or "")
    if edited is None and (twin := next((entry for entry in entries if entry.sheet == sheet), None)):
        return twin.name

    namesakes = [
        entry
        for entry in own.values()
        if entry.sheet and entry.sheet.name.casefold() == sheet.name.casefold()
    ]
    target = edited if edited in namesakes else next(iter(namesakes), None)
    if target not in (None, edited) and not replace:
        raise NamesakeError(f"the roster already has a character called {sheet.name}.")

    notes = [f"{key}: {note}" for key, note in (assumed or {}).items()]
    remarks = [line for line in _comments(edited.path) if not line.startswith(ASSUMED)] if edited else []
    if target is None:
        name = _unused_name(default_name(sheet.name), {entry.name for entry in entries})
        path = new_file(name)
    else:
        name, path = target.name, target.path
    with written_whole(path) as file:
        file.write(sheet_toml(sheet, notes, remarks))
    # The old file goes last, so that a failure leaves two copies and never none.
    if edited and edited.name != name:
        remove_from_roster(edited.name)
    return name


def assumed_in(path: Path) -> dict[str, str]:
    """The notes on what was assumed that a file of the roster keeps, by key."""
    notes: dict[str, str] = {}
    for line in _comments(path):
        if line.startswith(ASSUMED):
            key, _, note = line.removeprefix(ASSUMED).partition(": ")
            if key.isidentifier():
                notes[key] = f"{notes.get(key, '')} {note}".strip()
    return notes


def _comments(path: Path) -> list[str]:
    """The lines of a file that are comments."""
    lines = map(str.strip, read_text(path, limit=MAX_TEXT, what="sheet").split("\n"))
    return [line for line in lines if line.startswith("#")]


def _unused_name(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted[: MAX_NAME - len(str(number)) - 1]}-{number}" for number in count(2))
    return next(name for name in numbered if name not in taken) if wanted in taken else wanted
