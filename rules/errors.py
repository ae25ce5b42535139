"""The error for anything that a user can mend."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Wrong input. The message names the place, the cause and the mend."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` (a file, a field, a line) in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error.__cause__


def shown(value: object) -> str:
    """A user's value as a message quotes it: short, and with no control characters."""
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except ValueError:  # an integer with too many digits to print
        return "a huge number"
    except RecursionError:
        return "a deeply nested value"
    return text if len(text) <= 60 else text[:57] + "..."


def suggestion(word: str, known: Iterable[str]) -> str:
    """The mend for an unknown word: the nearest known one, and the whole list."""
    names = list(known)
    nearest = get_close_matches(word.lower()[:100], names, n=1, cutoff=0.5)
    hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return f"{hint}Choose from: {', '.join(names)}."
