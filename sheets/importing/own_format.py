"""Sheets that already have Touché's keys."""

from collections.abc import Mapping
from typing import Any

from ...rules import fields
from ...rules.errors import InputError
from ...rules.sheet import ABILITIES, SHEET_KEYS, short_ability
from ..sources import without_version


def sheet_keys(entries: Mapping[str, Any]) -> dict[str, Any]:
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
