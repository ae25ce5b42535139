"""What a network was trained for: the range of each number, and the values of each other fact."""

from collections.abc import Iterable
from typing import Any

from ...rules.duel import Duel
from ...rules.features import Fact
from ...rules.position import SIDES


def ranges_of(seats: Iterable[tuple[Duel, int]]) -> dict[str, list[Any]]:
    """Sum up the duels and sides that a network is trained on.

    Returns:
        For each of the game's facts, the least and the most of a number, or every value of a text.
    """
    found: dict[str, set[Any]] = {}
    for duel, side in seats:
        for name, value in _facts(duel, side):
            found.setdefault(name, set()).add(value)
    return {
        name: sorted(seen) if isinstance(min(seen), str) else [min(seen), max(seen)]
        for name, seen in found.items()
    }


def outside(ranges: dict[str, list[Any]], duel: Duel, side: int) -> list[str]:
    """Each fact of this duel and side that training did not cover, in words.

    A rule that `ranges` lacks was added after the training, which therefore had it at its default. Any
    other fact with no range is not limited, and nor is anything if `ranges` is empty.
    """
    if not ranges:
        return []
    defaults = duel.features.rule_facts(duel.Rules())
    ranges = {name: [text] for name, text in defaults.items()} | ranges
    faults = {}
    for name, value in _facts(duel, side):
        seen = ranges.get(name, [value, value])
        if isinstance(value, str) or not all(isinstance(each, int | float) for each in seen):
            if value not in seen:
                faults[name] = f"{name} {value or 'none'}"
        elif not min(seen) <= value <= max(seen):
            faults[name] = f"{name} {value:g} (trained on {min(seen):g} to {max(seen):g})"
    return list(faults.values())


def _facts(duel: Duel, side: int) -> list[Fact]:
    return [("seat", SIDES[side]), *duel.features.facts()]
