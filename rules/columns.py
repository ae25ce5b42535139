"""A position's fields as text: in policy files, on the command line and in the page's controls."""

from ast import literal_eval
from collections.abc import Callable
from typing import Any, NamedTuple

from . import fields


class Column(NamedTuple):
    """One field of a position, other than the lives.

    Attributes:
        name: The field's name, which is also the column's.
        label: What the page calls it. `{a}` and `{b}` stand for the duelists' names.
        read: Turns a cell, or what a user typed, into the field's value. It raises InputError.
        write: Turns the field's value into a cell.
        show: Turns the field's value into words for the page. By default they are the cell.
    """

    name: str
    label: str
    read: fields.Reader
    write: Callable[[Any], str] = str
    show: Callable[[Any], str] | None = None


def plain_column(name: str, example: object) -> Column:
    """The column of a field that holds a truth, a whole number, a word or a tuple, as `example` does."""
    words = name.replace("_", " ")
    is_one_sides = name.endswith(("_a", "_b"))
    label = f"{{{name[-1]}}}'s {words[:-2]}" if is_one_sides else words.capitalize()
    if isinstance(example, bool):
        return Column(name, label, fields.truth, _truth_text)
    if isinstance(example, int):
        return Column(name, label, fields.whole(-(10**6), 10**6))
    return Column(name, label, _plain_text if isinstance(example, str) else _literal)


def _truth_text(value: bool) -> str:
    return "yes" if value else "no"


def _literal(value: object) -> object:
    """A tuple or None as Python writes it. Anything else is a word."""
    try:
        found = literal_eval(_plain_text(value))
        hash(found)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return _plain_text(value)
    return found


def _plain_text(value: object) -> str:
    return str(value).strip()
