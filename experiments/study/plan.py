"""What a study sweeps. Its points are numbered and made on demand, so a large one takes no more memory."""

import copy
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown, suggestion
from ...rules.options import RULE_READERS
from ...rules.sheet import ABILITIES, SHEET_KEYS, short_ability
from ...sheets.records import duel_record, read_duel_record

MAX_POINTS = 1_000_000
MAX_VALUES = 1000
_SHEET_FIELDS = (*(key for key in SHEET_KEYS if key != "abilities"), *ABILITIES)
_RANGE = re.compile(r"\s*(-?\d{1,6})\s*\.\.\s*(-?\d{1,6})\s*(?::\s*([1-9]\d{0,5}))?\s*")
_LISTS = ("card_bonus", "primes")


@dataclass(frozen=True)
class Plan:
    """Plain data, so that it can be saved and sent to workers."""

    base: dict[str, Any]
    """As `duel_record` gives it."""
    axes: dict[str, list[Any]]
    """The values of each key: a rule's, or a sheet's field after `a.`, `b.` or `both.`."""

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def places(self, point: int) -> list[int]:
        """On each axis. The last changes fastest."""
        places = []
        for values in reversed(self.axes.values()):
            point, place = divmod(point, len(values))
            places.append(place)
        return places[::-1]

    def settings(self, point: int) -> dict[str, Any]:
        return {
            key: values[place]
            for (key, values), place in zip(self.axes.items(), self.places(point), strict=True)
        }

    def duel(self, settings: Mapping[str, Any]) -> Duel:
        record = copy.deepcopy(self.base)
        rules = record["rules"]
        if "end" in settings and rules.get("damage") == ("effort" if rules["end"] == "hp" else "none"):
            del rules["damage"]  # a default, which must follow `end`
        for key, value in settings.items():
            whose, _, field = key.rpartition(".")
            for side in {"": "", "both": "ab"}.get(whose, whose):
                (record[side]["abilities"] if field in ABILITIES else record[side])[field] = value
            rules |= {} if whose else {key: value}
        return read_duel_record(record)


def plan_study(duel: Duel, vary: Sequence[tuple[str, object]]) -> Plan:
    """Each value is tried by itself, so that a typo is refused before the long work."""
    plan = Plan(duel_record(duel), {})
    for typed, given in vary:
        with located(f"vary {shown(typed)}"):
            key = _read_key(duel.variant, typed)
            if key in plan.axes:
                raise InputError("it is given twice. List all its values once.")
            plan.axes[key] = _read_values(key, given)
            for value in plan.axes[key]:
                _check(plan, key, value)
        if plan.size > MAX_POINTS:
            raise InputError(f"the study has over {MAX_POINTS:,} points, which is the limit. Vary less.")
    return plan


def _check(plan: Plan, key: str, value: object) -> None:
    if "." not in key:
        RULE_READERS[plan.base["variant"]][key](value)
    elif not key.endswith("yield_at"):  # which depends on the hit points of each point
        Plan(plan.base, {}).duel({"both.yield_at": 0, key: value})


def _read_key(variant: str, typed: str) -> str:
    whose, _, field = (fields.key_of(part) for part in typed.rpartition("."))
    field, rules = short_ability(field), RULE_READERS[variant]
    if not whose and field in rules and field != "moves":
        return field
    whose = whose.removesuffix("abilities").rstrip(".") or "both"
    if field not in _SHEET_FIELDS or whose not in ("a", "b", "both"):
        known = [*(key for key in rules if key != "moves"), *_SHEET_FIELDS]
        raise InputError(
            f"it is no rule or field. {suggestion(field, known)} Put a. or b. before a field for one side."
        )
    return f"{whose}.{field}"


def _read_values(key: str, given: object) -> list[Any]:
    """A list, or text: `1..10`, `0..15:3` or `1d6,1d8`. Values with commas in them go between slashes."""
    if isinstance(given, str):
        separator = "[/;]" if key.endswith(_LISTS) or re.search("[/;]", given) else ","
        given = [part.strip() for part in re.split(separator, given) if part.strip()]
    values: list[Any] = []
    for part in given if isinstance(given, list) else [given]:
        if span := isinstance(part, str) and _RANGE.fullmatch(part):
            values += range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))[: MAX_VALUES + 1]
        elif isinstance(part, list):
            values.append(",".join(map(str, part)))
        else:
            values.append(
                int(part) if isinstance(part, str) and re.fullmatch(r"[-+]?\d{1,9}", part) else part
            )
    if not 0 < len(values) <= MAX_VALUES or not all(isinstance(value, str | int) for value in values):
        raise InputError(f"give 1 to {MAX_VALUES:,} values, as in 1..10, 0..15:3 or true,false.")
    return list(dict.fromkeys(values))
