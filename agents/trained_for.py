"""What a network was trained for: the range of each number, and the values of each other fact."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..rules.duel import Duel
from ..rules.duelist import Duelist
from ..rules.flurry import Flurry
from ..rules.position import SIDES
from ..rules.sheet import ABILITIES, MAX_HP
from ..sheets.rules_files import rule_texts


def _facts(duel: Duel, side: int) -> Iterator[tuple[str, float | str]]:
    yield "seat", SIDES[side]
    for each, sheet in enumerate(duel.sheets):
        odds = duel.blow(each).damage_odds(MAX_HP)
        yield from ((duel.unit, life) for life in (1, duel.life[each]))
        yield "mean damage", round(float(odds @ range(len(odds))), 2)
        if isinstance(duel, Duelist):
            yield from (("bth", duel.fighters[each].bth), ("ac", duel.fighters[each].ac))
            yield from ((ability, getattr(sheet.abilities, ability)) for ability in ABILITIES)
            yield "primes", ",".join(sorted(sheet.primes))
        else:
            yield "dice", sheet.dice
    assert isinstance(duel, Duelist | Flurry)
    yield from (
        (key, text)
        for key, text in rule_texts(duel.rules).items()
        if key not in ("bouts", "touches", "damage", "card_bonus")
    )
    if isinstance(duel, Flurry):
        yield from (("card_bonus", bonus) for bonus in duel.rules.card_bonus)
        yield "damage", str(duel.rules.damage) if duel.unit == "hp" else "none"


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
    """Each fact of this duel that training did not cover, in words. A fact with no range is not limited."""
    faults = {}
    for key, value in _facts(duel, side):
        seen = ranges.get(key, [value, value])
        if isinstance(value, str) or not all(isinstance(each, int | float) for each in seen):
            if value not in seen:
                faults[key] = f"{key} {value or 'none'}"
        elif not min(seen) <= value <= max(seen):
            faults[key] = f"{key} {value:g} (trained on {min(seen):g} to {max(seen):g})"
    return list(faults.values())
