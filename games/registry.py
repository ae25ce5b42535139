"""Which games there are: the bundled ones, those in the user's folder, and any that a user names by its file.

Every module beside this one registers its game when imported. The other games are **designers' games**.
"""

import hashlib
import os
import pkgutil
import secrets
import threading
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..folders import data_folder
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..rules.text import capital
from .files.faults import GameError
from .files.guarding import guard
from .files.loading import GameFile, check_is_whole, class_in, file_of, is_in_a_file, name_from

GameClass = TypeVar("GameClass", bound=type[Duel])
GameSource = str | os.PathLike[str] | type[Duel]

_GAMES: dict[str, type[Duel]] = {}
# The designers' games that this process has used, the latest last.
_DESIGNED: dict[type[Duel], None] = {}
_FINGERPRINTS: dict[type[Duel], str] = {}
_LOCK = threading.RLock()


class Folder(NamedTuple):
    """What the user's folder of games holds.

    Attributes:
        games: Each game, by its `variant`.
        problems: For each file that cannot be used, the reason.
    """

    games: dict[str, type[Duel]]
    problems: dict[Path, str]


def register(game: GameClass) -> GameClass:
    """Make a game known by name to every command, environment and page. Use it as the class's decorator.

    A game's file has no need of it, and there it does nothing.

    Args:
        game: A subclass of `Duel` with a `variant` of its own.

    Returns:
        The same class.

    Raises:
        InputError: Another game has that name.
    """
    if not is_in_a_file(game) and _GAMES.setdefault(game.variant, game) is not game:
        raise InputError(f"variant: there is a game called {game.variant} already. Choose another name.")
    return game


def all_games() -> dict[str, type[Duel]]:
    """Every registered game's class, by its `variant`, in alphabetical order. This runs no game's file."""
    _import_bundled_games()
    return dict(sorted(_GAMES.items()))


def find_game(variant: GameSource) -> type[Duel]:
    """The class of the game that a user names.

    Args:
        variant: Its name in any letter case, the path of its `.py` file, or a subclass of `Duel`. A file is
            run as a program, so never pass on a path that somebody else chose.

    Returns:
        A subclass of `Duel`.

    Raises:
        InputError: There is no such game, or its file has a fault.
    """
    if isinstance(variant, type) and issubclass(variant, Duel):
        if is_registered(variant) or variant in _DESIGNED:
            return variant
        with located(variant.__name__):
            return _adopted(variant, variant.__name__)
    if names_a_file(variant):
        with located(fields.valid_unicode(os.fspath(variant))):
            return game_in(GameFile.read(variant))
    try:
        return named_game(variant)
    except InputError:
        # A game that this process has loaded can be named again by its `variant`.
        if latest := {game.variant: game for game in designed_games()}.get(str(variant)):
            return latest
        raise


def named_game(name: object) -> type[Duel]:
    """A registered game, or one in the user's folder. No `name` is taken for a path, so any is safe.

    Raises:
        InputError: There is no such game, or its file has a fault.
    """
    games = all_games()
    with located("variant"):
        try:
            return games[fields.one_of(*games)(name)]
        except InputError:
            folder = folder_of_games()
        games |= folder.games
        wanted = name_from(name.lower()) if isinstance(name, str) and not names_a_file(name) else None
        by_file = {name_from(file.path.stem): game for game in games.values() if (file := file_of(game))}
        if wanted and (found := folder.games.get(wanted) or by_file.get(wanted)):
            return found
        for path, problem in folder.problems.items():
            if name_from(path.stem) == wanted:
                raise GameError(problem)
        return games[fields.one_of(*games)(name)]


def names_a_file(variant: object) -> bool:
    """Whether `find_game` takes this for a path."""
    return isinstance(variant, os.PathLike) or (isinstance(variant, str) and variant.lower().endswith(".py"))


def game_in(file: GameFile) -> type[Duel]:
    """Run a file that has been read, and give its game. Raises InputError if it has a fault."""
    return _adopted(class_in(file), file.path.stem)


def games_folder() -> Path:
    """The folder of the user's own games. It may not exist yet."""
    return data_folder() / "games"


def folder_of_games() -> Folder:
    """Run each file in the user's folder of games. One that has a fault hides no other."""
    found = Folder({}, {})
    for path in sorted(games_folder().glob("[!._]*.[pP][yY]")):
        try:
            with located(fields.valid_unicode(path.name)):
                game = game_in(GameFile.read(path))
                if found.games.setdefault(game.variant, game) is not game:
                    raise GameError(f"another file's game is called {game.variant}. Change one's variant.")
        except InputError as error:
            found.problems[path] = str(error)
    return found


def designed_games() -> list[type[Duel]]:
    """The designers' games that this process has used, the latest last."""
    return list(_DESIGNED)


def is_registered(game: type[Duel]) -> bool:
    """Whether this very class is known by its name alone."""
    return game in all_games().values()


def fingerprint(game: type[Duel]) -> str:
    """Sixty-four hexadecimal digits that tell a designer's game from any other, and from its other versions.

    A class that is from no file has no text to go by, so its fingerprint holds only in this process.
    """
    if game not in _FINGERPRINTS:
        digests = [file.digest for file in map(file_of, game.__mro__) if file]
        made = hashlib.sha256("".join(digests).encode()).hexdigest()
        _FINGERPRINTS.setdefault(game, made if file_of(game) else secrets.token_hex(32))
    return _FINGERPRINTS[game]


def games_with(mark: str) -> list[type[Duel]]:
    """The games in this process that have the fingerprint `mark`, the latest first."""
    return [game for game in [*reversed(_DESIGNED), *_FINGERPRINTS] if fingerprint(game) == mark]


def as_typed(game: type[Duel]) -> str:
    """What names a game in a command."""
    file = file_of(game)
    return f'"{file.path}"' if file and file.path.parent != games_folder().resolve() else game.variant


def portable(game: type[Duel]) -> GameFile | type[Duel]:
    """A game in a form that can be pickled for another process, where `arrived` gives it back."""
    return file_of(game) or game


def arrived(sent: GameFile | type[Duel]) -> type[Duel]:
    """The inverse of `portable`."""
    return game_in(sent) if isinstance(sent, GameFile) else sent


def _adopted(game: type[Duel], source_name: str) -> type[Duel]:
    """A designer's class, with a name of its own and with its methods guarded."""
    with _LOCK:
        if game not in _DESIGNED:
            check_is_whole(game)
            _give_a_name(game, name_from(source_name))
            guard(game)
            _give_a_notebook(game)
            if file_of(game):
                game.__reduce__ = _reduce  # pyright: ignore[reportAttributeAccessIssue]
        _DESIGNED.pop(game, None)
        _DESIGNED[game] = None
    return game


def _give_a_name(game: type[Duel], fallback: str) -> None:
    own = [vars(each) for each in game.__mro__ if each.__module__ == game.__module__]
    given = next((members["variant"] for members in own if "variant" in members), fallback)
    if not isinstance(given, str):
        raise GameError(f'variant: {shown(given)} is not text. Write it as variant = "my-game".')
    name = name_from(given.lower())
    # Whatever is stored under a bundled game's name would be taken for that game's.
    game.variant = f"my-{name}" if name in all_games() else name
    if not any("title" in members for members in own) or game.title == capital(given):
        game.title = capital(game.variant.replace("-", " "))
    if not any("about" in members for members in own):
        game.about = ""


def _give_a_notebook(game: type[Duel]) -> None:
    """Keep a reader's notes on one version of a file apart from those on any other."""
    if file_of(game):
        inherited: Any = game.notebook
        mark = fingerprint(game)[:12]

        def notebook(duel: Duel) -> str:
            return f"{inherited if isinstance(inherited, str) else inherited.__get__(duel, game)} {mark}"

        game.notebook = property(notebook)  # pyright: ignore[reportAttributeAccessIssue]


def _reduce(duel: Duel) -> tuple[Any, ...]:
    # Another process cannot import the class, so it is sent the file's text.
    return _rebuilt, (portable(type(duel)), duel.a, duel.b, duel.rules.record())


def _rebuilt(sent: GameFile | type[Duel], a: Any, b: Any, rules: dict[str, Any]) -> Duel:
    game = arrived(sent)
    return game(a, b, game.Rules(**rules))


@cache
def _import_bundled_games() -> None:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
