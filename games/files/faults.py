"""What a designer is told when their game goes wrong."""

import sysconfig
from pathlib import Path
from traceback import walk_tb

from ...rules.errors import InputError

_PACKAGE = __name__.partition(".")[0]
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
# What Python says of an attempt to change a tuple, or a field of a named one.
_SIGNS_OF_A_CHANGE = ("can't set attribute", "does not support item assignment")

REPLACE = "A position never changes: return a new one, as in position._replace(hp_a=3)."


class GameError(InputError):
    """A game's own code has a fault."""


def is_ours(module: str) -> bool:
    """Whether a module of this name is a part of Touché."""
    return module.partition(".")[0] == _PACKAGE


def is_from_outside(error: Exception) -> bool:
    """Whether an error only passed through a game, from whatever gives the roller its dice."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
    return any(is_ours(name) and name.split(".")[1:2] not in (["rules"], ["games"]) for name in modules)


def is_from_a_game(error: Exception) -> bool:
    """Whether an error passed through a designer's own code."""
    return bool(_places(error))


def described(error: BaseException) -> str:
    """An error in a sentence, with the last line of the designer's own that it passed through."""
    text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    if isinstance(error, InputError):
        text = str(error)
    places = _places(error)
    mend = f" {REPLACE}" if any(sign in text for sign in _SIGNS_OF_A_CHANGE) else ""
    return f"{text.rstrip('.')}{places[-1] if places else ''}.{mend}"


def _places(error: BaseException) -> list[str]:
    return [
        f" ({Path(frame.f_code.co_filename).name}, line {line}, in {frame.f_code.co_name})"
        for frame, line in walk_tb(error.__traceback__)
        if not is_ours(frame.f_globals.get("__name__", ""))
        and not frame.f_code.co_filename.startswith((*_LIBRARIES, "<frozen", "<string"))
    ]
