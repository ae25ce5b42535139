"""The changes that a search for a house rule may make. They come from the keys that the game declares.

A **lever** is a list of changes that exclude each other, such as the other values of one key.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.keys import Key, Number
from ...rules.position import SIDES
from .axes import plain_value
from .needs import is_below_life, rules_needed
from .plan import Settings


class Change(NamedTuple):
    """Some new `settings`, and the `size` of that change. A rule's next value is a change of size 1."""

    size: float
    settings: Settings


Lever = list[Change]

# The size of a change to a rule on which others depend, such as how the duel ends.
_DEEP_CHANGE = 2
# How many steps the search may move a rule that sets the lives. An aim of length can need many.
_LIFE_STEPS = 9
# How many values are tried of a sheet key that lies below the life, and how much life is one step of it.
_MOST_THRESHOLDS = 24
_LIFE_PER_STEP = 3


def rule_levers(duel: Duel) -> list[Lever]:
    """A lever for each rule key. A key that needs another shares that one's lever."""
    levers: dict[str, Lever] = {}
    for name, key in duel.Rules.declared.items():
        lever = levers.setdefault(next(iter(key.needs), name), [])
        if key.is_one_line and _has_what_it_needs_set(duel, key):
            lever += _changes_of(duel, key) if duel.rules.applies(name) else _changes_that_enable(duel, key)
    return [lever for lever in levers.values() if lever]


def _has_what_it_needs_set(duel: Duel, key: Key[Any]) -> bool:
    return key.needs_set is None or key.needs_set in duel.rules.unusual()


def _changes_of(duel: Duel, key: Key[Any]) -> Iterator[Change]:
    """The other values of a rule that is in effect."""
    needed_values = [
        other.needs[key.name] for other in duel.Rules.declared.values() if key.name in other.needs
    ]
    for size, value in _other_values(duel, key):
        # A value that another key needs is tried with each of that key's values instead.
        if value not in needed_values:
            yield Change(_DEEP_CHANGE if needed_values else size, {key.name: plain_value(key, value)})


def _changes_that_enable(duel: Duel, key: Key[Any]) -> Iterator[Change]:
    """The values of a rule that is not in effect, each with the rules that it needs."""
    declared = duel.Rules.declared
    needs = {name: plain_value(declared[name], value) for name, value in key.needs.items()}
    # The other rules are left at their defaults here, as they might clash with what this one needs.
    enabled = type(duel)(duel.a, duel.b, duel.Rules(**key.needs, **{key.name: getattr(duel.rules, key.name)}))
    values = [getattr(duel.rules, key.name), *(value for _, value in _other_values(enabled, key))]
    for value in values:
        yield Change(_DEEP_CHANGE, needs | {key.name: plain_value(key, value)})


def _other_values(duel: Duel, key: Key[Any]) -> list[tuple[float, Any]]:
    present = getattr(duel.rules, key.name)
    nearby = list(key.nearby(present))
    if not isinstance(key, Number) or not any(_changes_life(duel, key, value) for _, value in nearby):
        return nearby
    values = {steps: present + steps * key.usual.step for steps in range(-_LIFE_STEPS, _LIFE_STEPS + 1)}
    return [(abs(steps), value) for steps, value in values.items() if steps and value in (key.limits or ())]


def _changes_life(duel: Duel, key: Key[Any], value: object) -> bool:
    try:
        return duel.with_rules(**{key.name: value}).life != duel.life
    except InputError:
        return False


def sheet_levers(duel: Duel) -> list[Lever]:
    """For each side, a lever for each house rule that a sheet turns on. They alone can favour one side.

    Such a rule is a number that a sheet may leave out, other than its life.
    """
    keys = [key for key in duel.Stats.declared.values() if _is_house_rule_in_effect(duel, key)]
    levers = [
        [Change(size, {f"{name}.{key.name}": value}) for size, value in _other_sheet_values(duel, side, key)]
        for side, name in enumerate(SIDES)
        for key in keys
    ]
    return [lever for lever in levers if lever]


def _is_house_rule_in_effect(duel: Duel, key: Key[Any]) -> bool:
    if not isinstance(key, Number) or key.is_required or key.name == duel.meter.field:
        return False
    if not _has_what_it_needs_set(duel, key):
        return False
    return all(getattr(duel.rules, rule) == value for rule, value in rules_needed(duel, key).items())


def _other_sheet_values(duel: Duel, side: int, key: Key[Any]) -> Iterator[tuple[float, int]]:
    present = getattr(duel.stats[side], key.name)
    if not is_below_life(key, duel.meter):
        yield from key.nearby(present)
        return
    full = duel.meter.full[side]
    for value in range(0, full, math.ceil(full / _MOST_THRESHOLDS)):
        if value != present:
            yield 1 + abs(value - present) / _LIFE_PER_STEP, value
