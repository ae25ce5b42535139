"""The rules without which a key has no effect, so that neither a sweep nor a search varies it in vain."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.keys import Key, Number
from ...rules.meters import Meter


def rules_needed(duel: Duel, key: Key[Any]) -> dict[str, Any]:
    """The values that rule keys must have for a rule key or sheet key to have any effect.

    They are those that the key declares. In addition, a sheet's hit points and any key that must stay below
    them count only under the rule that makes the duel end by them.
    """
    needed = {name: value for name, value in key.needs.items() if name in duel.Rules.declared}
    if key in duel.Stats.declared.values():
        for name, value, meter in _rules_that_count_hit_points(duel):
            if key.name == meter.field or is_below_life(key, meter):
                needed[name] = value
    return needed


def is_below_life(key: Key[Any], meter: Meter) -> bool:
    """Whether a sheet key must be less than the count of life, as the point at which a duelist yields is."""
    return isinstance(key, Number) and key.below == meter.field


def _rules_that_count_hit_points(duel: Duel) -> Iterator[tuple[str, Any, Meter]]:
    """Each rule of which just one value takes life from the sheets, with that value and its meter."""
    for name, key in duel.Rules.declared.items():
        meters = {}
        for value in map(key.read, key.options):
            with suppress(InputError):  # This value does not go with the other rules' defaults.
                meters[value] = replace(duel, rules=duel.Rules(**{name: value})).meter
        on_sheet = [value for value, meter in meters.items() if meter.is_on_sheet]
        if len(on_sheet) == 1 and len(meters) > 1:
            yield name, on_sheet[0], meters[on_sheet[0]]
