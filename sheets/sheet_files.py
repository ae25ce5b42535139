"""Sheets: from a file of any kind, from standard input, from a mapping, or by name from the roster."""

import logging
import os
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..asking import ask_which
from ..rules.errors import InputError, located, shown
from ..rules.fields import valid_unicode
from ..rules.sheet import Sheet
from .importing import MAX_TEXT, Character, Imported, pick_character, read_characters
from .importing.own_format import own_keys
from .sheet_keys import make_sheet
from .sources import find_file, named_files
from .storage.files import read_standard_input, read_text
from .storage.home import data_folder

SheetSource = str | os.PathLike[str] | Mapping[str, Any] | Sheet

BUNDLED_ROSTER = Path(__file__).parent / "roster"


class Found(NamedTuple):
    """The characters of one source.

    Attributes:
        place: The file, or "standard input", for messages.
        characters: All that it holds.
        pick: What followed # in the source, if anything did.
    """

    place: str
    characters: list[Character]
    pick: str | None


def roster_folder() -> Path:
    """The folder of the user's own sheets. It may not exist yet."""
    return data_folder() / "roster"


def roster() -> dict[str, Path]:
    """The file of each name in the roster. The user's own hide bundled ones of the same name."""
    files = named_files(BUNDLED_ROSTER) | named_files(roster_folder())
    return {valid_unicode(name): path for name, path in files.items()}


def load_sheet(source: SheetSource) -> Sheet:
    """Read one character. Whatever had to be assumed is logged as a warning.

    Args:
        source: A file's path, `-` for standard input, a name in the roster, or a mapping of a sheet's keys.
            A file is TOML, a stat block or a Foundry export, and `FILE#NAME` picks one of several characters.

    Returns:
        The sheet, with each value checked.

    Raises:
        InputError: The source cannot be read, has a wrong value, or does not come to one character.
    """
    if isinstance(source, Sheet):
        return source
    if isinstance(source, Mapping):
        with located("sheet"):
            return make_sheet(**own_keys(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{shown(source)} is not a sheet. Give a file, a name in the roster or a mapping.")
    sheet, assumed = import_sheet(source)
    if assumed:
        _warn_once(sheet.source, sheet.name, assumed)
    return sheet


def import_sheet(
    source: str | os.PathLike[str], pick: str | None = None, given: Mapping[str, Any] | None = None
) -> Imported:
    """Read one character, and give what was assumed beside its sheet.

    Args:
        source: As for `load_sheet`, but not a mapping.
        pick: Which character, by number or name. If there are several and none is picked, a terminal asks.
        given: Values that replace those that it has or lacks.

    Raises:
        InputError: As for `load_sheet`.
    """
    place, characters, named = find_characters(source, given)
    pick = named if pick is None else pick
    if pick is None and len(characters) > 1 and (ask := ask_which.get()):
        pick = ask(characters)
    with located(place):
        how = "touche sheet - --pick 1" if source == "-" else f'"{place}#1"'
        sheet, assumed = pick_character(characters, pick, how)
    return Imported(sheet.changed(source=place), assumed)


def find_characters(source: str | os.PathLike[str], given: Mapping[str, Any] | None = None) -> Found:
    """Every character of a source. The arguments and errors are those of `import_sheet`."""
    file, pick = _without_pick(os.fspath(source))
    if file == "-":
        text = _piped(sys.stdin)
        place, name, toml = "standard input", "Duelist", False
    else:
        path = find_file(file, roster(), "a name in the roster")
        text = read_text(path, limit=MAX_TEXT, what="sheet")
        place, name, toml = str(path), path.stem, path.suffix.lower() == ".toml"
    with located(place):
        return Found(place, read_characters(text, name=name, given=given, likely_toml=toml), pick)


def _without_pick(source: str) -> tuple[str, str | None]:
    """`FILE#NAME` as its two parts. Either may hold a # of its own, so the longest real file wins."""
    parts = source.split("#", 8)
    for cut in range(len(parts), 0, -1):
        file = "#".join(parts[:cut])
        if file == "-" or os.path.isfile(os.path.expanduser(file)):  # noqa: PTH111, PTH113 (these never raise)
            return file, "#".join(parts[cut:]) or None
    return source, None


@lru_cache(maxsize=1)
def _piped(_stream: object) -> str:
    """The text of standard input. It is cached, as it can be read only once and both sides may name it."""
    if sys.stdin is not None and sys.stdin.isatty():
        end = "Ctrl+Z and Enter" if os.name == "nt" else "Ctrl+D"
        logging.getLogger(__name__).warning("Paste the character, then press %s on a new line.", end)
    return read_standard_input(limit=MAX_TEXT, what="sheet")


@lru_cache(maxsize=256)
def _warn_once(place: str, name: str, assumed: tuple[str, ...]) -> None:
    logging.getLogger(__name__).warning("%s: assumed for %s:\n  %s", place, name, "\n  ".join(assumed))
