"""Running a game's file, and finding the game in it.

A file is known by its text and not by its date. So the same text gives the same class, and a changed text
gives another, which shares no cached answer with the first.
"""

import hashlib
import os
import re
import sys
import threading
from abc import ABCMeta
from contextlib import redirect_stdout
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ...rules.duel import Duel
from ...rules.errors import InputError, located
from .faults import GameError, described

MAX_BYTES = 2**20

_MODULE_PREFIX = "touche_game_"
# The page's threads may ask for one file at once, and a file may ask for another as it runs.
_LOCK = threading.RLock()


class GameFile(NamedTuple):
    """A game's file as it was when it was read."""

    path: Path
    content: bytes

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "GameFile":
        """Read the file at `path`, without running it. Raises InputError if it cannot be read."""
        try:
            whole = Path(os.path.expanduser(path)).resolve()  # noqa: PTH111 (pathlib's raises on an unknown ~user)
            if not whole.is_file():
                raise InputError("there is no such file. Check its path.")
            with whole.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(f"it cannot be read ({error}). Check its path and permissions.") from None
        if len(content) > MAX_BYTES:
            raise InputError("it is over 1 MB, the limit for a game's file. Shorten it.")
        return cls(whole, content)

    @property
    def text(self) -> str:
        """Its text, with the same ends of lines on every system. Raises GameError if it is not text."""
        try:
            return decode_source(self.content)
        except (SyntaxError, ValueError):
            raise GameError("it is not UTF-8 text. Save it as UTF-8.") from None

    @property
    def digest(self) -> str:
        """The SHA-256 of its text."""
        return hashlib.sha256(self.text.encode()).hexdigest()


_classes: dict[GameFile, type[Duel]] = {}
_files: dict[type, GameFile] = {}


def is_in_a_file(game: type) -> bool:
    """Whether a class was made by a game's file."""
    return game.__module__.startswith(_MODULE_PREFIX)


def file_of(game: type) -> GameFile | None:
    """The file whose game this very class is, if there is one."""
    return _files.get(game)


def class_in(file: GameFile) -> type[Duel]:
    """Run a file, unless it has been run as it is, and give the game that it defines.

    Raises:
        GameError: It cannot be run, or does not define one game.
    """
    with _LOCK:
        known = _classes.get(file)
        if known is None or _has_a_changed_base(known):
            known = _classes[file] = _only_game(_run(file))
            _files[known] = file
        return known


def name_from(text: str) -> str:
    """A game's name from that of its file or class, such as "my-game" from "MyGame" or "my game"."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    return "-".join(words).lower() or "game"


def _has_a_changed_base(game: type[Duel]) -> bool:
    """Whether a game is a variant of another file's, which has changed since."""
    files = filter(None, map(file_of, game.__mro__[1:]))
    return any(file.path.is_file() and GameFile.read(file.path) != file for file in files)


def _run(file: GameFile) -> ModuleType:
    # The text is compiled here and not imported, since Python's cache of bytecode goes by the date.
    try:
        code = compile(file.text, str(file.path), "exec", dont_inherit=True)
    except SyntaxError as error:
        line = f"line {error.lineno}: " if error.lineno else ""
        raise GameError(f"{line}it is not valid Python ({error.msg}). Mend that line.") from None
    except (RecursionError, MemoryError):
        raise GameError("it is too deeply nested for Python. Simplify it.") from None

    # Pickle finds a game's positions and rules by this name, so it must be the same in every process.
    name = _MODULE_PREFIX + hashlib.sha256(os.fsencode(file.path) + file.content).hexdigest()[:16]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file.path)
    try:
        # What a file prints as it starts must not get into a command's JSON.
        with redirect_stdout(sys.stderr):
            exec(code, vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        mend = ""
        if isinstance(error, ImportError):
            mend = " A game is one file, which imports from touche.games and from installed packages."
        raise GameError(f"running it failed: {described(error)}{mend}") from error
    return module


def _only_game(module: ModuleType) -> type[Duel]:
    values: list[Any] = list(vars(module).values())
    classes = [each for each in values if isinstance(each, ABCMeta) and issubclass(each, Duel)]
    own = list(dict.fromkeys(each for each in classes if each.__module__ == module.__name__))
    # A class that another builds on is only a part of that game.
    games = [each for each in own if not any(each in other.__mro__[1:] for other in own)]
    if not games:
        raise GameError("it defines no game. Add a subclass of touche.games.Duel, as in class MyGame(Duel).")
    if len(games) > 1:
        names = ", ".join(game.__name__ for game in games)
        raise GameError(f"it defines {len(games)} games ({names}). Give each a file of its own.")
    with located(games[0].__name__):
        check_is_whole(games[0])
    return games[0]


def check_is_whole(game: type[Duel]) -> None:
    """Raise GameError if a class lacks a member that every game must have."""
    if missing := sorted(game.__abstractmethods__):
        raise GameError(f"it has no {' and no '.join(missing)}. Every game needs start, slots and play.")
