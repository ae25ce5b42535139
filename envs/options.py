"""What the environments do with an option that they do not know."""

import warnings
from collections.abc import Iterable, Sequence

from ..rules.errors import InputError, shown, suggestion


class OptionError(InputError, TypeError):
    """An environment was made with an unknown keyword.

    It is a TypeError too, because libraries such as TorchRL try a keyword and drop it on that error.
    """


def refuse_unknown_options(given: Iterable[str], known: Sequence[str]) -> None:
    """Raise OptionError for the first keyword in `given` that is not in `known`."""
    for key in given:
        if key not in known:
            # Libraries look for Python's own wording to tell which keyword to drop.
            raise OptionError(
                f"unknown option {shown(key)}. {suggestion(key, known)} "
                f"(The environment got an unexpected keyword argument {shown(key)}.)"
            )


def warn_of_reset_options(keys: Iterable[object] | None) -> None:
    """Warn the caller of `reset` that these keys of its `options` have no effect. None are known."""
    if keys:
        warnings.warn(
            f"reset takes no options, and ignores {', '.join(map(shown, keys))}. "
            "Give sheets, rules and opponents when you make the environment.",
            stacklevel=3,
        )
