"""The keys that a sheet may have, which are those of all the games together."""

from typing import Any

from ..games import all_games
from ..rules import fields
from ..rules.errors import InputError, located
from ..rules.keys import Key
from ..rules.sheet import Sheet


def sheet_keys() -> dict[str, list[Key[Any]]]:
    """Each key but the name, with every game's declaration of it."""
    keys: dict[str, list[Key[Any]]] = {}
    for game in all_games().values():
        for name, key in game.Stats.declared.items():
            keys.setdefault(name, []).append(key)
    return keys


def key_names() -> tuple[str, ...]:
    """The name of each key, starting with "name"."""
    return "name", *sheet_keys()


def make_sheet(name: object = "Duelist", *, source: str = "", **given: Any) -> Sheet:
    """A sheet from values as a file gives them, checked and in their plain form.

    A key that is left out has the default that the games agree on, or None if they do not.

    Raises:
        InputError: A key is unknown, or no game accepts its value.
    """
    keys = sheet_keys()
    given = fields.table(given, keys)
    with located("name"):
        name = fields.line_of_text(name)
    values = {}
    for key, declarations in keys.items():
        with located(key):
            values[key] = _value(declarations, given.get(key))
    for key, declarations in keys.items():
        if values[key] is not None:
            with located(key):
                declarations[0].check_among(values)
    return Sheet(name, source=source, **values)


def changed_sheet(sheet: Sheet, **changes: Any) -> Sheet:
    """A copy of a sheet with other values, which are checked as by `make_sheet`."""
    return make_sheet(**vars(sheet) | changes)


def _value(declarations: list[Key[Any]], given: object) -> Any:
    if given is None:
        defaults = {key.default for key in declarations}
        return defaults.pop() if len(defaults) == 1 else None
    # Games may allow different ranges. Each checks its own when a duel is made.
    refusals = []
    for key in declarations:
        try:
            return key.read(given)
        except InputError as error:
            refusals.append(error)
    raise refusals[-1]
