"""Sheets: from a file, from a mapping, or by name from the roster."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..rules import fields
from ..rules.errors import InputError, located, shown
from ..rules.sheet import ABILITIES, SHEET_KEYS, Sheet, short_ability
from .files import read_toml
from .home import data_folder
from .sources import find_file, named_files, without_version

SheetSource = str | os.PathLike[str] | Mapping[str, Any] | Sheet

BUNDLED_ROSTER = Path(__file__).parent / "roster"


def roster() -> dict[str, Path]:
    """The file of each name in the roster. The user's own hide bundled ones of the same name."""
    return named_files(BUNDLED_ROSTER) | named_files(data_folder() / "roster")


def load_sheet(source: SheetSource) -> Sheet:
    """A sheet from a file's path, a name in the roster, or a mapping with a file's keys."""
    if isinstance(source, Sheet):
        return source
    if isinstance(source, Mapping):
        with located("sheet"):
            return Sheet(**_sheet_keys(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{shown(source)} is not a sheet. Give a file, a name in the roster or a mapping.")
    path = find_file(source, roster(), "a name in the roster")
    entries = read_toml(path, what="sheet")
    with located(str(path)):
        return Sheet(**{"name": path.stem, **_sheet_keys(entries)}, source=str(path))


def _sheet_keys(entries: Mapping[str, Any]) -> dict[str, Any]:
    entries = without_version(entries)
    for key, value in entries.items():
        if short_ability(key) in ABILITIES:
            raise InputError(f"{key}: it is an ability. Move it under the heading [abilities].")
        # A line added at the end of a file falls under its last heading.
        if fields.key_of(key) == "abilities" and isinstance(value, Mapping):
            for stray in value:
                if fields.key_of(stray) in (*SHEET_KEYS, "version"):
                    raise InputError(f"abilities: {stray} is not an ability. Move it above [abilities].")
    return fields.table(entries, SHEET_KEYS)
