"""One axis of a study, from what a user typed: the key that it varies, and its values in plain spelling.

An axis is named by a rule key, as in `naturals`, or by a side and a field of its sheet, as in `a.bth`,
`b.str` or `both.hp`. A field is a sheet key, one part of a sheet key that is a table, or the name.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, shown, suggestion
from ...rules.keys import Key
from ...rules.position import A, B

Value = str | int | bool

MAX_VALUES = 1000
NAME = "name"

_SIDES = {"a": (A,), "b": (B,), "both": (A, B)}
_NAME_KEY = Key("Name", None, fields.line_of_text)
_RANGE = re.compile(r"\s*(-?\d{1,18})\s*(?:\.{2,3}|…)\s*(-?\d{1,18})\s*(?::\s*(\d{1,18}))?\s*")
_MISWRITTEN_RANGE = re.compile(r"(\d{1,4}) ?(?:-|–|to) ?(\d{1,4})")


class Axis(NamedTuple):
    """What one axis of a study varies.

    Attributes:
        name: Its plain spelling, which heads its column in the results.
        key: The declaration of the rule key or sheet key.
        field: The key's name, or that of the one part of it that is varied.
        sides: Whose sheets it changes. It is empty for a rule.
    """

    name: str
    key: Key[Any]
    field: str
    sides: tuple[int, ...] = ()

    @property
    def is_part(self) -> bool:
        """Whether it varies one part of a table, and not a whole key."""
        return self.field in self.key.parts

    def read(self, given: object) -> Value:
        """A value in its plain spelling, so that `yes` and `true` are one. InputError if it is wrong."""
        if self.is_part:
            return self.key.record(self.key.read({self.field: given}))[self.field]
        return plain_value(self.key, self.key.read(given))


def plain_value(key: Key[Any], value: object) -> Value:
    """A key's value as a study stores it: a number, a truth or text."""
    return value if isinstance(value, int | str) else key.text(value)


def spelled(value: object) -> str:
    """A plain value as a user would type it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def read_axis(game: type[Duel], typed: str) -> Axis:
    """The axis that a user names.

    Args:
        game: The game whose keys may be named.
        typed: A rule, or a sheet's field. That is of both sheets, unless `a.` or `b.` comes before it.

    Raises:
        InputError: The game has no such key, or the side is wrong.
    """
    whose, _, field = (fields.key_of(part) for part in typed.rpartition("."))
    rules = {name: key for name, key in game.Rules.declared.items() if key.is_one_line}
    if whose in ("", "rules") and field in rules:
        return Axis(field, rules[field], field)

    sheet_fields = _sheet_fields(game)
    for key in sheet_fields.values():
        if key.part_named(field) in key.parts:
            field = key.part_named(field)
    if field not in sheet_fields:
        if field in rules:
            raise InputError(f"a rule is the same for both sides. Write {field} alone.")
        known = [*rules, *sheet_fields]
        raise InputError(f"it is no rule or field that this game uses. {suggestion(field, known)}")

    key = sheet_fields[field]
    if key.parts:
        # A part may be named in full, as in a.abilities.str.
        whose = whose.removesuffix(key.name).rstrip(".")
    whose = whose or "both"
    if whose not in _SIDES:
        raise InputError(f"{shown(whose)} is no side. Write a.{field}, b.{field} or both.{field}.")
    return Axis(f"{whose}.{field}", key, field, _SIDES[whose])


def _sheet_fields(game: type[Duel]) -> dict[str, Key[Any]]:
    """Each field of a sheet that can be varied, with the key that it belongs to."""
    found: dict[str, Key[Any]] = {NAME: _NAME_KEY}
    for name, key in game.Stats.declared.items():
        if key.is_one_line:
            found[name] = key
        found |= dict.fromkeys(key.parts, key)
    return found


def list_values(key: Key[Any], given: object) -> list[Any]:
    """The values that a user lists for a key, with ranges written out. They are not checked yet.

    Args:
        key: The key that they are for.
        given: A list, a range or an array; one value; or text such as `1..10`, `0..15:3` or `1d6,1d8`. Values
            that have commas in them go between slashes.

    Raises:
        InputError: There are none or too many, or a range is wrongly written.
    """
    given = _plain(given)
    if isinstance(given, str):
        separator = "[/;]" if key.is_list or re.search("[/;]", given) else ","
        items = [item.strip() for item in re.split(separator, given) if item.strip()]
    elif not isinstance(given, list):
        items = [given]
    elif key.is_list and given and all(isinstance(item, int) for item in given):
        # In a study's file, [3, 2, 2] is one value of such a key.
        items = [given]
    else:
        items = given
    values = list(islice(_with_ranges_written_out(items), MAX_VALUES + 1))
    if not 0 < len(values) <= MAX_VALUES:
        raise InputError(f"give 1 to {MAX_VALUES:,} values, as in 1..10, 0..15:3 or true,false.")
    return values


def _plain(given: object) -> object:
    """Ranges, tuples and NumPy's arrays as lists, and its numbers as Python's. One value too many is kept."""
    if isinstance(given, np.generic):
        return given.item()
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return [_plain(item) for item in islice(given, MAX_VALUES + 1)]
    return given


def _with_ranges_written_out(items: list[Any]) -> Iterator[Any]:
    for item in items:
        text = item if isinstance(item, str) else ""
        if span := _RANGE.fullmatch(text):
            first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
            if first > last or step == 0:
                raise InputError(f"{shown(item)} is empty. Write LOW..HIGH, or LOW..HIGH:STEP from step 1.")
            yield from range(first, last + 1, step)
        elif span := _MISWRITTEN_RANGE.fullmatch(text):
            raise InputError(f"{shown(item)} is no value. Write a range as {span[1]}..{span[2]}")
        else:
            yield item
