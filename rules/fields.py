"""Readers for single values as people type them, in a file or on the command line."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from .errors import InputError, located, shown, suggestion

Reader = Callable[[Any], Any]

_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


def _word(value: object) -> str:
    # Through `shown`, since `str` fails on huge numbers and deep tables.
    return (value if isinstance(value, str) else shown(value)).strip().lower()


def whole(low: int, high: int) -> Callable[[object], int]:
    """A reader of whole numbers from `low` to `high`."""

    def read(value: object) -> int:
        number = value
        if isinstance(value, str) and re.fullmatch(r"\s*[+\-−]?\d{1,18}(\.0+)?\s*", value):
            number = int(value.replace("−", "-").split(".")[0])
        if isinstance(number, bool) or not isinstance(number, Real) or number % 1 != 0:
            raise InputError(f"{shown(value)} is not a whole number. Give one from {low} to {high:,}.")
        integer = int(number)  # pyright: ignore[reportArgumentType]
        if not low <= integer <= high:
            raise InputError(f"{shown(value)} is out of range. Give a number from {low} to {high:,}.")
        return integer

    return read


def one_of(*known: str) -> Callable[[object], str]:
    """A reader of one word from a list, in any letter case."""

    def read(value: object) -> str:
        word = _word(value)
        if word not in known:
            raise InputError(f"{shown(value)} is not known. {suggestion(word, known)}")
        return word

    return read


def truth(value: object) -> bool:
    word = _word(value)
    if word not in _TRUTH:
        raise InputError(f"{shown(value)} is neither true nor false. Write true or false.")
    return _TRUTH[word]


def valid_unicode(text: str) -> str:
    """Return `text` without its lone surrogates, which UTF-8 cannot encode.

    JavaScript leaves one when it cuts a name in the middle of an emoji, and Python makes one of each
    undecodable byte in an argument or a file's name. Text that has nothing else becomes U+FFFD, the
    replacement character, so that a name stays a name.
    """
    kept = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    if text.strip() and not kept.strip():
        return "\N{REPLACEMENT CHARACTER}"
    return kept


def line_of_text(value: object) -> str:
    """Read a name or a sentence: valid Unicode on one line, with no control character to drive a terminal.

    Raises InputError unless `value` is text that has 1 to 200 characters once it is cleaned.
    """
    if not isinstance(value, str):
        raise InputError(f"{shown(value)} is not text. Put it in quotes.")
    text = valid_unicode(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", value))
    text = " ".join(text.split())
    if not 0 < len(text) <= 200:
        raise InputError(f"{shown(value)} has {len(text):,} characters. Use 1 to 200.")
    return text


def items(value: object) -> list[Any]:
    """A list, or the parts of a text between commas."""
    if isinstance(value, str):
        return [part.strip() for part in value.strip().strip("[]()").split(",") if part.strip()]
    if isinstance(value, Sequence | set | frozenset):
        return list(value)
    raise InputError(f"{shown(value)} is not a list. Separate its items with commas, inside [ ].")


def key_of(key: object) -> str:
    return re.sub(r"[\s-]+", "_", _word(key))


def table(value: object, known: Iterable[str], spelling: Callable[[object], str] = key_of) -> dict[str, Any]:
    """A table whose keys are all known, each given once, in their plain spelling."""
    if not isinstance(value, Mapping):
        raise InputError(f"{shown(value)} is not a table. Write it as lines of key = value under a heading.")
    names = list(known)
    entries: dict[str, Any] = {}
    for typed, entry in value.items():
        key = spelling(typed)
        if key not in names:
            raise InputError(f"unknown key {shown(typed)}. {suggestion(key, names)}")
        if key in entries:
            raise InputError(f"{key}: it is given twice. Remove one.")
        entries[key] = entry
    return entries


def read_fields(record: object, readers: Mapping[str, Reader]) -> None:
    """Check a frozen dataclass's fields as it is made, and store each in its plain form."""
    for name, read in readers.items():
        with located(name):
            object.__setattr__(record, name, read(getattr(record, name)))


def optional(read: Reader) -> Reader:
    return lambda value: None if value is None else read(value)


def pair(read: Reader) -> Callable[[object], tuple[Any, Any]]:
    """A reader of two values, A's and B's."""

    def read_both(value: object) -> tuple[Any, Any]:
        parts = items(value) if isinstance(value, str | Sequence) else []
        if len(parts) != 2:
            raise InputError(f"{shown(value)} is not a pair. Give A's and B's, with a comma between.")
        return read(parts[0]), read(parts[1])

    return read_both


def number(low: float, high: float) -> Callable[[object], float]:
    """A reader of numbers from `low` to `high`, with a decimal point or comma. A percentage is hundredths."""

    def read(value: object) -> float:
        text = _word(value) if isinstance(value, str) else ""
        try:
            amount = float(text.removesuffix("%").replace(",", ".") if text else value)  # pyright: ignore[reportArgumentType]
        except (TypeError, ValueError, OverflowError):
            amount = math.nan
        amount /= 100 if text.endswith("%") else 1
        if isinstance(value, bool) or not low <= amount <= high:
            raise InputError(f"{shown(value)} will not do. Give a number from {low:g} to {high:g}.")
        return amount

    return read


def chance(value: object) -> float:
    try:
        return number(0, 1)(value)
    except InputError:
        raise InputError(
            f'{shown(value)} is not a chance. Give one from 0 to 1, as in 0.7 or "70%".'
        ) from None
