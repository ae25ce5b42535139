"""Sheets and rules as plain data, for whatever keeps its own copy of a duel.

A key that a record lacks takes its default, so a new key's default must leave the game as it was. Two
records of one duel may therefore differ in their keys: compare the duels that they give, never the records.
"""

from typing import Any

from ..rules.duel import Duel
from ..rules.sheet import Sheet
from .loading import load_duel
from .sheet_keys import changed_sheet, sheet_keys


def sheet_record(sheet: Sheet) -> dict[str, Any]:
    """A sheet with the keys of its file. A key that has no value and no default is left out."""
    keys, values = sheet_keys(), changed_sheet(sheet).values
    return {"name": sheet.name} | {name: keys[name][0].record(value) for name, value in values.items()}


def duel_record(duel: Duel) -> dict[str, Any]:
    """A duel's game, sheets and rules, ready for JSON."""
    a, b = map(sheet_record, duel.sheets)
    return {"variant": duel.variant, "a": a, "b": b, "rules": duel.rules.record()}


def read_duel_record(record: Any) -> Duel:
    """The inverse of `duel_record`. Each part must be a table, so that a stored record never names a file."""
    return load_duel(str(record["variant"]), {**record["a"]}, {**record["b"]}, {**record["rules"]})
