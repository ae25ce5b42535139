"""A generated noble whom the solver rates as an even match for a character."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

from ..games.registry import GameSource, find_game
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.position import A
from ..rules.sheet import MAX_HP, Sheet
from ..sheets.generated import MAX_LEVEL, Noble, noble_of_level
from ..sheets.loading import load_duel
from ..sheets.rules_files import Overrides, RulesSource
from ..sheets.sheet_files import SheetSource
from ..solver.progress import Tapering
from ..solver.solution import solve

# The furthest from one half that a match's value may be.
EVEN = 0.02

# The search stops at a match this near to one half.
_CLOSE_ENOUGH = 0.005
# The changes to a noble's AC that are tried, in order.
_AC_STEPS = (0, 1, -1, 2, -2, 3, -3)
# About how many duels the search solves.
_USUAL_SOLVES = 9
# The keys of a sheet that grow with a noble's level, apart from hit points.
_GROWING_KEYS = {"ac", "bth"}


class EvenMatch(NamedTuple):
    """An opponent for a character.

    Attributes:
        sheet: The opponent's sheet.
        value: The character's score against it when both play perfectly.
        based_on: The noble before hp and AC were tuned, or None if the sheet mirrors the character's own.
    """

    sheet: Sheet
    value: float
    based_on: Noble | None


def even_match(
    variant: GameSource,
    character: SheetSource,
    seed: int,
    class_name: str | None = None,
    rules: RulesSource = None,
    overrides: Overrides = (),
    *,
    progress: Callable[[int, int], None] | None = None,
) -> EvenMatch:
    """Find the nearest level of noble, and tune its hp and AC. If none comes close, mirror the character.

    Args:
        variant: The game.
        character: Who is to be matched, as side A.
        seed: Picks the noble's name and numbers.
        class_name: The noble's class. By default the seed picks it.
        rules: The rules, as `load_duel` takes them.
        overrides: Further rules, as KEY=VALUE.
        progress: Is told how far the search has come.

    Raises:
        InputError: The game has no generated nobles, or the sheet or rules are wrong.
    """
    game = find_game(variant)
    if not has_generated_nobles(game):
        raise InputError(f"{game.title} has no generated nobles. Choose an opponent from touche roster.")
    # This duel only reads the character and the rules, so any opponent will do.
    duel = load_duel(variant, character, {"hp": 1, "ac": 0, "bth": 0, "damage": 1}, rules, overrides)
    player = duel.sheets[A]
    solves = Tapering(progress, _USUAL_SOLVES)

    @cache
    def noble(level: int) -> Noble:
        made = noble_of_level(level, seed, class_name)
        return made._replace(sheet=made.sheet.changed(dice=player.dice, effort=player.effort))

    @cache
    def value(sheet: Sheet) -> float:
        return solve(variant, player, sheet, duel.rules, progress=solves.next_part()).value

    def tuned(base: Noble, step: int) -> EvenMatch:
        assert base.sheet.hp is not None and base.sheet.ac is not None
        sheet = base.sheet.changed(ac=base.sheet.ac + step)
        if not duel.meter.is_on_sheet:
            return EvenMatch(sheet, value(sheet), base)
        # One solve at the most hit points holds the value at every smaller number.
        most = min(base.sheet.hp * 3 // 2 + 2, MAX_HP)
        solved = solve(variant, player, sheet.changed(hp=most), duel.rules, progress=solves.next_part())
        least = 1 if base.level == 1 else base.sheet.hp // 2
        values = {hp: solved.at((duel.meter.full[A], hp)).value for hp in range(least, most + 1)}
        hp = min(values, key=lambda hp: abs(values[hp] - 0.5))
        return EvenMatch(sheet.changed(hp=hp), values[hp], base)

    def miss(match: EvenMatch) -> float:
        return abs(match.value - 0.5)

    best = None
    # Levels are worth searching only if the game reads what they change.
    if game.Stats.declared.keys() >= _GROWING_KEYS:
        # This is the lowest level at which the noble is at least the character's equal.
        above = 1 + bisect_left(range(1, MAX_LEVEL), True, key=lambda level: value(noble(level).sheet) <= 0.5)
        levels = [above, above - 1] if above > 1 else [above]
        for step, level in product(_AC_STEPS, levels):
            match = tuned(noble(level), step)
            best = match if best is None else min(best, match, key=miss)
            if miss(best) <= _CLOSE_ENOUGH:
                break
    if best is not None and miss(best) <= EVEN:
        return best
    # The twin copies all that this game reads of the character, and keeps the noble's other numbers.
    copied = {key: getattr(duel.stats[A], key) for key in game.Stats.declared}
    twin = noble(1).sheet.changed(yield_at=player.yield_at).changed(**copied)
    return EvenMatch(twin, value(twin), None)


def has_generated_nobles(game: type[Duel]) -> bool:
    """Whether a game reads anything of sheets, and needs no key that a generated noble lacks."""
    keys, sheet = game.Stats.declared, noble_of_level(1, seed=0).sheet
    return bool(keys) and all(name in sheet.values for name, key in keys.items() if key.is_required)
