"""One axis of a study, from what a user typed: a key, and its values in their plain spelling."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...games import find_game
from ...games.duelist.abilities import ABILITIES, short_ability
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, shown, suggestion
from ...sheets.sheet_keys import changed_sheet

MAX_VALUES = 1000
_SHEET_FIELDS = {
    "duelist": ("name", "hp", "ac", "bth", "damage", "primes", "yield_at", *ABILITIES),
    "flurry": ("name", "hp", "dice", "effort"),
}
_RANGE = re.compile(r"\s*(-?\d{1,18})\s*(?:\.{2,3}|…)\s*(-?\d{1,18})\s*(?::\s*(\d{1,18}))?\s*")
_LISTS = ("card_bonus", "primes")


def read_key(variant: str, typed: str) -> str:
    """A rule, or a sheet's field after `a.`, `b.` or `both.`."""
    whose, _, field = (fields.key_of(part) for part in typed.rpartition("."))
    field, rules = short_ability(field), [key for key in find_game(variant).Rules.declared if key != "moves"]
    if whose in ("", "rules") and field in rules:
        return field
    if field in rules and field not in _SHEET_FIELDS[variant]:
        raise InputError(f"a rule is the same for both sides. Write {field} alone.")
    if field not in _SHEET_FIELDS[variant]:
        known = [*rules, *_SHEET_FIELDS[variant]]
        raise InputError(f"it is no rule or field that this game uses. {suggestion(field, known)}")
    whose = whose.removesuffix("abilities").rstrip(".") or "both"
    if whose not in ("a", "b", "both"):
        raise InputError(f"{shown(whose)} is no side. Write a.{field}, b.{field} or both.{field}.")
    return f"{whose}.{field}"


def list_values(key: str, given: object) -> list[Any]:
    """A list, or text: `1..10`, `0..15:3` or `1d6,1d8`. Values with commas in them go between slashes."""
    if isinstance(given, str):
        separator = "[/;]" if key.endswith(_LISTS) or re.search("[/;]", given) else ","
        given = [part.strip() for part in re.split(separator, given) if part.strip()]
    elif key == "card_bonus" and isinstance(given, list) and all(isinstance(n, int) for n in given):
        given = [given]
    values = list(islice(_expanded(given if isinstance(given, list) else [given]), MAX_VALUES + 1))
    if not 0 < len(values) <= MAX_VALUES:
        raise InputError(f"give 1 to {MAX_VALUES:,} values, as in 1..10, 0..15:3 or true,false.")
    return values


def _expanded(parts: list[Any]) -> Iterator[Any]:
    for part in parts:
        if span := isinstance(part, str) and _RANGE.fullmatch(part):
            first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
            if first > last or step == 0:
                raise InputError(f"{shown(part)} is empty. Write LOW..HIGH, or LOW..HIGH:STEP from step 1.")
            yield from range(first, last + 1, step)
        elif isinstance(part, str) and (dashed := re.fullmatch(r"(\d{1,4}) ?(?:-|–|to) ?(\d{1,4})", part)):
            raise InputError(f"{shown(part)} is no value. Write a range as {dashed[1]}..{dashed[2]}")
        else:
            yield part


def read_value(duel: Duel, key: str, given: object) -> str | int | bool:
    """So that `yes` and `true` are one value, and a file and the flags make the same study."""
    field = key.rpartition(".")[2]
    if field == key:
        value = duel.Rules.declared[key].read(given)
    elif field in ABILITIES:
        value = getattr(changed_sheet(duel.a, abilities={field: given}).abilities, field)
    else:
        # Without hit points, as whether `yield_at` is below them depends on the point.
        value = getattr(changed_sheet(duel.a, **{"hp": None, "yield_at": 0, field: given}), field)
    if field in _LISTS:
        return ",".join(map(str, value))
    return value if isinstance(value, int) else str(value)
