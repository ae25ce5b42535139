"""What a network was trained for: the range of each number, and the values of each other fact."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...games.duelist import Duelist
from ...games.duelist.abilities import ABILITIES
from ...games.flurry import Flurry
from ...rules.duel import Duel
from ...rules.keys import Keys
from ...rules.position import SIDES
from ...rules.sheet import MAX_HP


def _rule_facts(rules: Keys) -> dict[str, str]:
    """The rules that are recorded as text. The others are recorded as lives, damage and numbers."""
    recorded_otherwise = ("bouts", "touches", "damage", "card_bonus")
    return {key: text for key, text in rules.texts().items() if key not in recorded_otherwise}


def _facts(duel: Duel, side: int) -> Iterator[tuple[str, float | str]]:
    yield "seat", SIDES[side]
    for each, sheet in enumerate(duel.sheets):
        odds = duel.blow(each).damage_odds(MAX_HP)
        yield from ((duel.meter.unit, life) for life in (1, duel.life[each]))
        yield "mean damage", round(float(odds @ range(len(odds))), 2)
        if isinstance(duel, Duelist):
            yield from (("bth", duel.stats[each].bth), ("ac", duel.stats[each].ac))
            yield from ((ability, getattr(sheet.abilities, ability)) for ability in ABILITIES)
            yield "primes", ",".join(sorted(sheet.primes))
        else:
            yield "dice", sheet.dice
    assert isinstance(duel, Duelist | Flurry)
    yield from _rule_facts(duel.rules).items()
    if isinstance(duel, Flurry):
        yield from (("card_bonus", bonus) for bonus in duel.rules.card_bonus)
        yield "damage", str(duel.rules.damage) if duel.meter.unit == "hp" else "none"


def ranges_of(seats: Iterable[tuple[Duel, int]]) -> dict[str, list[Any]]:
    found: dict[str, set[Any]] = {}
    for duel, side in seats:
        for key, value in _facts(duel, side):
            found.setdefault(key, set()).add(value)
    return {
        key: sorted(seen) if isinstance(min(seen), str) else [min(seen), max(seen)]
        for key, seen in found.items()
    }


def outside(ranges: dict[str, list[Any]], duel: Duel, side: int) -> list[str]:
    """Return, in words, each fact of this duel and side that training did not cover.

    A rule that `ranges` lacks was added after the training, which therefore had it at its default. Any
    other fact with no range is not limited, and nor is anything if `ranges` is empty.
    """
    if not ranges:
        return []
    assert isinstance(duel, Duelist | Flurry)
    ranges = {key: [text] for key, text in _rule_facts(type(duel.rules)()).items()} | ranges
    faults = {}
    for key, value in _facts(duel, side):
        seen = ranges.get(key, [value, value])
        if isinstance(value, str) or not all(isinstance(each, int | float) for each in seen):
            if value not in seen:
                faults[key] = f"{key} {value or 'none'}"
        elif not min(seen) <= value <= max(seen):
            faults[key] = f"{key} {value:g} (trained on {min(seen):g} to {max(seen):g})"
    return list(faults.values())
