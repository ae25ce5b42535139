"""Sheets and rules as plain data, for whatever keeps its own copy of a duel.

A key that a record lacks takes its default, so a new key's default must leave the game as it was. Two
records of one duel may therefore differ in their keys: compare the duels that they give, never the records.
"""

from dataclasses import asdict
from typing import Any

from ..rules.duel import Duel
from ..rules.duelist import Duelist
from ..rules.flurry import Flurry
from ..rules.moves import MOVES
from ..rules.sheet import ABILITIES, SHEET_KEYS, Sheet
from .loading import load_duel


def sheet_record(sheet: Sheet) -> dict[str, Any]:
    """With the keys of a sheet's file; what the sheet does not give is left out."""
    record = {key: getattr(sheet, key) for key in SHEET_KEYS if getattr(sheet, key) is not None}
    record |= {key: str(record[key]) for key in ("damage", "effort") if key in record}
    return record | {
        "primes": list(sheet.primes),
        "abilities": {key: getattr(sheet.abilities, key) for key in ABILITIES},
    }


def duel_record(duel: Duel) -> dict[str, Any]:
    assert isinstance(duel, Duelist | Flurry)
    rules = asdict(duel.rules)
    if isinstance(duel, Duelist) and duel.rules.moves == MOVES:
        del rules["moves"]
    return {"variant": duel.variant, "a": sheet_record(duel.a), "b": sheet_record(duel.b), "rules": rules}


def read_duel_record(record: Any) -> Duelist | Flurry:
    """Each part must be a table: a stored record never names a file."""
    return load_duel(str(record["variant"]), {**record["a"]}, {**record["b"]}, {**record["rules"]})
