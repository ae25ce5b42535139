"""A whole duel from what a user names: a game, two sheets and the rules."""

from dataclasses import replace
from typing import Literal, cast, overload

from ..rules import fields
from ..rules.duel import Duel
from ..rules.duelist import Duelist
from ..rules.errors import InputError, located
from ..rules.flurry import Flurry
from ..rules.options import FlurryRules
from ..rules.sheet import Sheet
from .rules_files import Overrides, RulesSource, load_rules
from .sheet_files import BUNDLED_ROSTER, SheetSource, load_sheet

# By path, so that the default duel stays even whatever the user's roster holds.
DEFAULT_A, DEFAULT_B = BUNDLED_ROSTER / "captain.toml", BUNDLED_ROSTER / "baron.toml"


@overload
def load_duel(
    variant: Literal["flurry"],
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    overrides: Overrides = (),
    *,
    hp: tuple[int, int] | None = None,
) -> Flurry: ...
@overload
def load_duel(
    variant: Literal["duelist"],
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    overrides: Overrides = (),
    *,
    hp: tuple[int, int] | None = None,
) -> Duelist: ...
@overload
def load_duel(
    variant: str | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    overrides: Overrides = (),
    *,
    hp: tuple[int, int] | None = None,
) -> Duelist | Flurry: ...
def load_duel(
    variant: str | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    overrides: Overrides = (),
    *,
    hp: tuple[int, int] | None = None,
) -> Duelist | Flurry:
    """A duel of "flurry" or "duelist". `hp` replaces both sheets' hit points.

    `a` and `b` are read by `load_sheet`, and `rules` and `overrides` by `load_rules`. A duel that
    is already loaded is given back.
    """
    if isinstance(variant, Duel):
        if overrides or any(given is not None for given in (a, b, rules, hp)):
            raise InputError("a loaded duel has its own sheets and rules. Give it alone, or name the game.")
        return cast(Duelist | Flurry, variant)
    options = load_rules(variant, rules, overrides)
    sheets = load_sheet(DEFAULT_A if a is None else a), load_sheet(DEFAULT_B if b is None else b)
    if hp is not None:
        with located("hp"):
            hp = fields.pair(lambda points: points)(hp)
        sheets = _with_hp(sheets[0], hp[0]), _with_hp(sheets[1], hp[1])
    return Flurry(*sheets, options) if isinstance(options, FlurryRules) else Duelist(*sheets, options)


def _with_hp(sheet: Sheet, hp: int) -> Sheet:
    with located(sheet.name):
        return replace(sheet, hp=hp)
