"""A whole duel from what a user names: a game, two sheets and the rules."""

from ..games import find_game
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.sheet import Sheet
from .rules_files import Overrides, RulesSource, load_rules
from .sheet_files import BUNDLED_ROSTER, SheetSource, load_sheet
from .sheet_keys import changed_sheet


def load_duel(
    variant: str | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    overrides: Overrides = (),
    *,
    hp: tuple[int, int] | None = None,
) -> Duel:
    """Read a duel, without solving it.

    Args:
        variant: The game's name, as `touche games` lists it. A duel that is already loaded is given back.
        a: The player's character: a file, a name in the roster or a mapping. By default, the game's own.
        b: The NPC, in the same way.
        rules: A preset, a rules file or a mapping. By default, the rules as written.
        overrides: Single rules to lay on top, as "KEY=VALUE" texts or a mapping.
        hp: Hit points that replace those of both sheets.

    Returns:
        The duel.

    Raises:
        InputError: Something cannot be read, or a sheet lacks what the game needs.
    """
    if isinstance(variant, Duel):
        if overrides or any(given is not None for given in (a, b, rules, hp)):
            raise InputError("a loaded duel has its own sheets and rules. Give it alone, or name the game.")
        return variant
    game = find_game(variant)
    loaded_rules = load_rules(variant, rules, overrides)
    # The defaults are named by path, so that they stay even whatever the user's roster holds.
    default_a, default_b = (BUNDLED_ROSTER / f"{name}.toml" for name in game.default_sheets)
    sheets = [load_sheet(default_a if a is None else a), load_sheet(default_b if b is None else b)]
    if hp is not None:
        with located("hp"):
            amounts = fields.pair(lambda amount: amount)(hp)
            if "hp" not in game.Stats.declared:
                raise InputError(f"{game.title} has no hit points. Leave them out.")
        sheets = [_with_hp(sheet, amount) for sheet, amount in zip(sheets, amounts, strict=True)]
    return game(sheets[0], sheets[1], loaded_rules)


def _with_hp(sheet: Sheet, hp: int) -> Sheet:
    with located(sheet.name):
        return changed_sheet(sheet, hp=hp)
