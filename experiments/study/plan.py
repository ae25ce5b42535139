"""What a study sweeps. Its points are numbered and made on demand, so a large one takes no more memory."""

import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...games.duelist.abilities import ABILITIES
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...sheets.records import duel_record, read_duel_record
from .axes import list_values, read_key, read_value

MAX_POINTS = 1_000_000
_ONLY_WITH_END = {"hp": "hp", "yield_at": "hp", "effort": "hp", "touches": "touches", "bouts": "bouts"}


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

    @property
    def shape(self) -> str:
        return " x ".join(f"{len(values):,} of {key}" for key, values in self.axes.items())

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
    """Its size is checked first, and then each value by itself, so that nothing wrong waits on long work."""
    plan = Plan(duel_record(duel), {})
    for typed, given in vary:
        with located(f"vary {shown(typed)}"):
            key = read_key(duel.variant, typed)
            field = key.rpartition(".")[2]
            for other in plan.axes:
                if other == key or (other.endswith(f".{field}") and f"both.{field}" in (key, other)):
                    raise InputError(f"{other} varies it already. List all its values once.")
            plan.axes[key] = list_values(key, given)
    if plan.size > MAX_POINTS:
        raise InputError(f"the study has over {MAX_POINTS:,} points ({plan.shape}). Vary less.")
    for key, values in plan.axes.items():
        with located(f"vary {key}"):
            plan.axes[key] = list(dict.fromkeys(read_value(duel, key, value) for value in values))
    for key in plan.axes:
        end = _ONLY_WITH_END.get(key.rpartition(".")[2])
        if end and end not in plan.axes.get("end", [duel.meter.unit]):
            raise InputError(f"vary {key}: it changes nothing without the rule end={end}. Add that rule.")
    return plan


def spelled(value: object) -> str:
    """A setting as a user would type it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
