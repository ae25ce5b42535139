"""Which games there are. Every module beside this one is a game, which registers itself when imported."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located

GameClass = TypeVar("GameClass", bound=type[Duel])

_GAMES: dict[str, type[Duel]] = {}


def register(game: GameClass) -> GameClass:
    """Make a game known to every command, environment and page. Use it as the class's decorator.

    Args:
        game: A subclass of `Duel` with a `variant` of its own.

    Returns:
        The same class.

    Raises:
        InputError: Another game has that name.
    """
    if _GAMES.setdefault(game.variant, game) is not game:
        raise InputError(f"variant: there is a game called {game.variant} already. Choose another name.")
    return game


def all_games() -> dict[str, type[Duel]]:
    """Every game's class, by its `variant`, in alphabetical order."""
    _import_bundled_games()
    return dict(sorted(_GAMES.items()))


def find_game(variant: str) -> type[Duel]:
    """The class of the game that a user names.

    Args:
        variant: Its name, in any letter case.

    Returns:
        A subclass of `Duel`.

    Raises:
        InputError: There is no such game.
    """
    games = all_games()
    with located("variant"):
        return games[fields.one_of(*games)(variant)]


@cache
def _import_bundled_games() -> None:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
