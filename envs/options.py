"""The options of the environments and of `reset`, and what is done with one that is not known."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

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


def position_in(options: object) -> Any:
    """The `position` in the options of `reset`, or None. Its caller is warned of any other key.

    Raises:
        InputError: The options are not a dict.
    """
    if not options:
        return None
    if not isinstance(options, Mapping):
        raise InputError(f'options: {shown(options)} is not a dict. Write {{"position": ...}}.')
    if unknown := [key for key in options if key != "position"]:
        warnings.warn(
            f"reset ignores {', '.join(map(shown, unknown))}. Its one option is 'position', as in "
            '{"position": {"hp": (3, 5)}}. Give sheets, rules and opponents when you make the environment.',
            stacklevel=3,
        )
    return options.get("position")
