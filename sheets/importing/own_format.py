"""Sheets that already have Touché's keys."""

from collections.abc import Mapping
from typing import Any

from ...rules import fields
from ...rules.errors import InputError, located, shown
from ...rules.sheet import MAX_HP
from ..sheet_keys import key_names, sheet_keys
from ..sources import without_version

HP_OF_A_HEART = 10


def hp_of_hearts(hearts: object) -> int:
    """The hit points of so many of Index Card RPG's hearts. Raises InputError if they are not a number."""
    try:
        points = float(str(hearts)) * HP_OF_A_HEART
    except ValueError:
        points = 0.0
    if not (1 <= points <= MAX_HP and points.is_integer()):
        most = MAX_HP // HP_OF_A_HEART
        raise InputError(f"{shown(hearts)} is not a number of hearts. Give up to {most}, such as 2 or 0.5.")
    return int(points)


def with_hearts_as_hp(entries: Mapping[str, Any]) -> dict[str, Any]:
    """Entries with `hp` in place of `hearts`, unless a designer's game has a key of that name.

    Raises:
        InputError: The hearts are wrong, or disagree with the hit points.
    """
    spelt = {fields.key_of(typed): typed for typed in entries}
    if "hearts" not in spelt or "hearts" in key_names():
        return dict(entries)
    rest = dict(entries)
    with located("hearts"):
        points = hp_of_hearts(rest.pop(spelt["hearts"]))
        stated = rest.setdefault(spelt.get("hp", "hp"), points)
        if stated not in (points, str(points)):
            raise InputError(f"they come to {points} hp, but hp is {shown(stated)}. Remove one of the two.")
    return rest


def own_keys(entries: Mapping[str, Any]) -> dict[str, Any]:
    """A file's entries, with each key in its plain spelling.

    Raises:
        InputError: A key is unknown, or is on the wrong side of a heading such as [abilities].
    """
    entries = with_hearts_as_hp(without_version(entries))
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
                    if fields.key_of(stray) in (*names, "version", "hearts"):
                        raise InputError(
                            f"{table.name}: {stray} is not one of them. Move it above [{table.name}]."
                        )
    return fields.table(entries, names)
