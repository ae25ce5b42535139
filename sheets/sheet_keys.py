"""The keys that a sheet may have, which are those of all the games together.

A designer's game adds its keys only to the sheets that give them. So what else a process has loaded never
changes how a sheet is read or stored.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from ..games.registry import all_games, designed_games, folder_of_games, is_registered
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.keys import Key
from ..rules.sheet import Sheet
from .persona import PERSONA_KEYS

_READER: ContextVar[type[Duel] | None] = ContextVar("reader", default=None)


@contextmanager
def reading_for(game: type[Duel] | None) -> Iterator[None]:
    """Within the block, a text needs only what this game needs. With None, it may suit any game.

    A designer's game also has the last word on the keys that it declares.
    """
    token = _READER.set(game)
    try:
        yield
    finally:
        _READER.reset(token)


def chosen_game() -> type[Duel] | None:
    """The game of the `reading_for` block that is running, if there is one."""
    return _READER.get()


def sheet_keys(wanted: Iterable[object] = ()) -> dict[str, list[Key[Any]]]:
    """Each key but the name, with every game's declaration of it.

    Args:
        wanted: Keys to look for in the designers' games, if no other game has them.
    """
    keys: dict[str, list[Key[Any]]] = {}
    for game in all_games().values():
        for name, key in game.Stats.declared.items():
            keys.setdefault(name, []).append(key)
    keys |= {name: [key] for name, key in PERSONA_KEYS.items() if name not in keys}
    if (reader := chosen_game()) and not is_registered(reader):
        keys |= {name: [key] for name, key in reader.Stats.declared.items()}
    if missing := set(map(fields.key_of, wanted)) - {"name", *keys}:
        for game in [*folder_of_games().games.values(), *reversed(designed_games())]:
            for name in filter(missing.__contains__, game.Stats.declared):
                keys.setdefault(name, []).append(game.Stats.declared[name])
    return keys


def key_names(wanted: Iterable[object] = ()) -> tuple[str, ...]:
    """The name of each key, starting with "name". `wanted` is as for `sheet_keys`."""
    return "name", *sheet_keys(wanted)


def declaration_of(declarations: list[Key[Any]], value: object) -> Key[Any]:
    """The first of a key's declarations that can store this value, since games may give it other types."""
    for key in declarations[:-1]:
        with suppress(InputError, TypeError, AttributeError):
            if key.read(key.record(value)) == value:
                return key
    return declarations[-1]


def make_sheet(name: object = "Duelist", *, source: str = "", **given: Any) -> Sheet:
    """A sheet from values as a file gives them, checked and in their plain form.

    A key that is left out has the default that the games agree on, or None if they do not.

    Raises:
        InputError: A key is unknown, or no game accepts its value.
    """
    keys = sheet_keys(given)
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
