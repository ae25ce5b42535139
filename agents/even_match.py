"""A generated noble whom the solver rates as an even match for a character."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..rules.position import A
from ..rules.sheet import MAX_HP, Sheet
from ..sheets.generated import MAX_LEVEL, Noble, noble_of_level
from ..sheets.loading import load_duel
from ..sheets.rules_files import Overrides, RulesSource
from ..sheets.sheet_files import SheetSource
from ..solver.solution import solve

EVEN = 0.02
"""The furthest from one half that a match's value may be."""
_CLOSE_ENOUGH = 0.005
_AC_STEPS = (0, 1, -1, 2, -2, 3, -3)


class EvenMatch(NamedTuple):
    sheet: Sheet
    value: float
    """The character's score against this sheet when both play perfectly."""
    based_on: Noble | None
    """The noble before hp and AC were tuned; None if the sheet mirrors the character's own numbers."""


def even_match(
    variant: str,
    character: SheetSource,
    seed: int,
    class_name: str | None = None,
    rules: RulesSource = None,
    overrides: Overrides = (),
    *,
    progress: Callable[[int, int], None] | None = None,
) -> EvenMatch:
    """Find the nearest level, then tune hp and AC. Where no noble comes close, a mirror image does."""
    mirror = load_duel(variant, character, {"hp": 1, "ac": 0, "bth": 0, "damage": 1}, rules, overrides)
    player, by_hp = mirror.sheets[A], mirror.meter.unit == "hp"

    @cache
    def noble(level: int) -> Noble:
        made = noble_of_level(level, seed, class_name)
        return made._replace(sheet=made.sheet.changed(dice=player.dice, effort=player.effort))

    @cache
    def value(sheet: Sheet) -> float:
        return solve(variant, player, sheet, mirror.rules, progress=progress).value

    def tuned(base: Noble, step: int) -> EvenMatch:
        assert base.sheet.hp is not None and base.sheet.ac is not None
        sheet = base.sheet.changed(ac=base.sheet.ac + step)
        if not by_hp:
            return EvenMatch(sheet, value(sheet), base)
        # One solve at the most hit points holds the value at every smaller number.
        most = min(base.sheet.hp * 3 // 2 + 2, MAX_HP)
        solved = solve(variant, player, sheet.changed(hp=most), mirror.rules, progress=progress)
        least = 1 if base.level == 1 else base.sheet.hp // 2
        values = {hp: solved.at((solved.position.hp[A], hp)).value for hp in range(least, most + 1)}
        hp = min(values, key=lambda hp: abs(values[hp] - 0.5))
        return EvenMatch(sheet.changed(hp=hp), values[hp], base)

    def miss(match: EvenMatch) -> float:
        return abs(match.value - 0.5)

    best = None
    if mirror.variant == "duelist":
        above = 1 + bisect_left(range(1, MAX_LEVEL), True, key=lambda level: value(noble(level).sheet) <= 0.5)
        for step, level in ((step, level) for step in _AC_STEPS for level in (above, above - 1) if level):
            match = tuned(noble(level), step)
            best = match if best is None else min(best, match, key=miss)
            if miss(best) <= _CLOSE_ENOUGH:
                break
    if best is not None and miss(best) <= EVEN:
        return best
    # Flurry sees only dice, hp and effort, so there the noble keeps the rest.
    first = noble(1).sheet
    twin = player.changed(name=first.name, source="")
    if mirror.variant == "flurry":
        twin = first.changed(hp=mirror.stats[A].hp, yield_at=player.yield_at)
    return EvenMatch(twin, value(twin), None)
