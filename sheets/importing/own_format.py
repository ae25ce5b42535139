"""Sheets that already have Touché's keys."""

from collections.abc import Mapping
from typing import Any

from ...rules import fields
from ...rules.errors import InputError
from ..sheet_keys import key_names, sheet_keys
from ..sources import without_version


def own_keys(entries: Mapping[str, Any]) -> dict[str, Any]:
    """A file's entries, with each key in its plain spelling.

    Raises:
        InputError: A key is unknown, or is on the wrong side of a heading such as [abilities].
    """
    entries = without_version(entries)
    names = key_names(entries)
    if "release" not in names:
        # A sheet that `--json` printed names the release, and must still read back.
        entries.pop("release", None)
    tables = [key for key, *_ in sheet_keys().values() if key.parts]
    for typed, value in entries.items():
        for table in tables:
            if table.part_named(typed) in table.parts:
                raise InputError(
                    f"{typed}: it is one of the {table.name}. Move it under the heading [{table.name}]."
                )
            # A line added at the end of a file falls under its last heading.
            if fields.key_of(typed) == table.name and isinstance(value, Mapping):
                for stray in value:
                    if fields.key_of(stray) in (*names, "version"):
                        raise InputError(
                            f"{table.name}: {stray} is not one of them. Move it above [{table.name}]."
                        )
    return fields.table(entries, names)
