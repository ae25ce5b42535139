"""A whole duel from what a user names: a game, two sheets and the rules."""

from contextlib import suppress
from typing import Any

from ..games.registry import GameSource, find_game, is_registered
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.position import A, B
from ..rules.sheet import Sheet
from .rules_files import Overrides, RulesSource, load_rules
from .sheet_files import BUNDLED_ROSTER, SheetSource, load_sheet
from .sheet_keys import changed_sheet, make_sheet, reading_for, sheet_keys


def load_duel(
    variant: GameSource | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    overrides: Overrides = (),
    *,
    hp: tuple[int, int] | None = None,
) -> Duel:
    """Read a duel, without solving it.

    Args:
        variant: The game: its name as `touche games` lists it, the path of its `.py` file, or its class. A
            duel that is already loaded is given back.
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
    loaded_rules = load_rules(game, rules, overrides)
    sheets = [
        default_sheet(game, side) if given is None else sheet_for(game, given)
        for side, given in ((A, a), (B, b))
    ]
    if hp is not None:
        with located("hp"):
            amounts = fields.pair(lambda amount: amount)(hp)
            if "hp" not in game.Stats.declared:
                raise InputError(f"{game.title} has no hit points. Leave them out.")
        with reading_for(game):
            sheets = [_with_hp(sheet, amount) for sheet, amount in zip(sheets, amounts, strict=True)]
    return game(sheets[0], sheets[1], loaded_rules)


def sheet_for(game: type[Duel], source: SheetSource) -> Sheet:
    """Read a character as `load_sheet` does, with a game's own keys and without other designers' games'."""
    if isinstance(source, Sheet):
        return source
    with reading_for(game):
        return without_foreign_keys(load_sheet(source))


def without_foreign_keys(sheet: Sheet) -> Sheet:
    """A sheet less the keys that only some other designer's game has, which a stored duel must not need."""
    known = {"name", "source", *sheet_keys()}
    return Sheet(**{key: value for key, value in vars(sheet).items() if key in known})


def default_sheet(game: type[Duel], side: int) -> Sheet:
    """The character who duels on a side when none is named. Raises InputError if the game's is wrong."""
    given = game.default_sheets[side]
    with reading_for(game), located("default_sheets"):
        if not isinstance(given, str):
            values = {"name": Duel.default_sheets[side].title(), **given}
            return make_sheet(**_examples(game) | values)
        # A bundled one is named by path, so that it stays whatever the user's roster holds.
        path = BUNDLED_ROSTER / f"{given}.toml"
        if not path.is_file():
            return sheet_for(game, given)
    sheet = load_sheet(path)
    return sheet if is_registered(game) else _suited_to(game, sheet)


def _suited_to(game: type[Duel], sheet: Sheet) -> Sheet:
    """A bundled character, in a designer's game whose keys may have other defaults and ranges."""
    bundled, values = sheet_keys(), _examples(game)
    for name, key in game.Stats.declared.items():
        # A key that is inherited from a bundled game is read as that game reads it.
        if name in sheet.values and (key.is_required or key in bundled[name]):
            with suppress(InputError):
                values[name] = key.read(sheet.values[name])
    with reading_for(game):
        return make_sheet(sheet.name, **values)


def _examples(game: type[Duel]) -> dict[str, Any]:
    """A value for each key that has no default."""
    values = {}
    for name, key in game.Stats.declared.items():
        if key.is_required:
            try:
                values[name] = key.read(key.example.strip("\"'"))
            except InputError:
                values[name] = key.limits[0] if key.limits else None
    return values


def _with_hp(sheet: Sheet, hp: int) -> Sheet:
    with located(sheet.name):
        return changed_sheet(sheet, hp=hp)
