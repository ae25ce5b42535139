"""Sheets and rules as plain data, for whatever keeps its own copy of a duel.

A key that a record lacks takes its default, so a new key's default must leave the game as it was. Two
records of one duel may therefore differ in their keys: compare the duels that they give, never the records.

The record of a designer's game has its fingerprint, and never its code or its path. So a record from a
stranger can only pick among the games that the user has run or put in their folder.
"""

from typing import Any

from ..games.registry import all_games, fingerprint, is_registered
from ..release import RELEASE
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import located
from ..rules.sheet import Sheet
from .kept_games import recorded_game
from .loading import load_duel, without_foreign_keys
from .sheet_keys import changed_sheet, declaration_of, reading_for, sheet_keys


def sheet_record(sheet: Sheet) -> dict[str, Any]:
    """A sheet with the keys of its file. A key that has no value and no default is left out."""
    keys, values = sheet_keys(sheet.values), changed_sheet(sheet).values
    declared = {name: declaration_of(keys[name], value) for name, value in values.items()}
    return {"name": sheet.name} | {
        name: key.record(values[name]) for name, key in declared.items() if key.is_stored(values[name])
    }


def duel_record(duel: Duel) -> dict[str, Any]:
    """A duel's game, sheets and rules, ready for JSON."""
    game = type(duel)
    with reading_for(game):
        a, b = (sheet_record(without_foreign_keys(sheet)) for sheet in duel.sheets)
    record = {"variant": duel.variant, "a": a, "b": b, "rules": duel.rules.record()}
    return record if is_registered(game) else record | {"fingerprint": fingerprint(game)}


def duel_columns(duel: Duel) -> dict[str, str]:
    """What names a duel and the release in a flat record. `rules` has those that are not as written."""
    a, b = duel.names
    rules = " ".join(duel.words.changed_rules())
    return {"variant": duel.variant, "a": a, "b": b, "rules": rules, "release": RELEASE}


def read_duel_record(record: Any, game: type[Duel] | None = None) -> Duel:
    """The inverse of `duel_record`. Each part must be a table, so that a stored record never names a file.

    Args:
        record: What was stored.
        game: Its game, if the caller has that already.

    Raises:
        MissingGameError: It is of a designer's game, and that version of the game is not at hand.
    """
    if game is None:
        variant = str(record["variant"])
        if "fingerprint" in record:
            game = recorded_game(variant, record["fingerprint"])
        else:
            with located("variant"):
                game = all_games()[fields.one_of(*all_games())(variant)]
    return load_duel(game, {**record["a"]}, {**record["b"]}, {**record["rules"]})
