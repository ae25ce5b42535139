"""What the set-up form draws: the games, the rules of one of them, and the figures of two sheets."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import BaseModel

from ...agents.even_match import has_generated_nobles
from ...agents.networks.learned import has_bundled_network
from ...agents.networks.network import Network
from ...agents.networks.user_models import load_user_models
from ...games.registry import all_games, folder_of_games, is_registered
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.keys import Key, Keys
from ...rules.position import A, B
from ...rules.sheet import Sheet
from ...rules.text import capital
from ...sheets.loading import load_duel
from ...sheets.records import duel_record
from ...sheets.rules_files import load_rules, presets
from .character_form import why_unfit
from .networks import NetworkListing, networks_for
from .requests import DuelRequest
from .wording import for_page, without_terminal


class GameListing(BaseModel):
    """One game that the page offers."""

    variant: str
    title: str
    about: str
    has_network: bool
    """Whether a network for it is bundled, so that the opponent may be `ppo`."""
    networks: list[NetworkListing]
    """The bundled networks and the user's models that play it."""
    duelists: list[str | dict[str, Any]]
    """Its own A and B: each a name in the roster, or a sheet's keys."""
    has_nobles: bool
    """Whether nobles can be generated for it."""


class RuleOption(BaseModel):
    """One value that a rule's menu offers."""

    value: str
    label: str
    clash: str | None
    """Why it cannot be picked beside the other rules, if it cannot."""


class Limits(BaseModel):
    """The whole numbers that a rule accepts."""

    min: int
    max: int
    step: int


class RuleField(BaseModel):
    """One rule key. It is a menu if it has `options`, a number if it has `limits`, and otherwise text."""

    name: str
    label: str
    options: list[RuleOption]
    limits: Limits | None
    value: str
    """As --rule takes it. Text that cannot be read is given back as it came."""
    applies: bool
    """Whether it has any effect, given the other rules."""


class SheetFigures(BaseModel):
    """What a sheet gives a game, in words."""

    figures: list[str] = []
    details: str = ""
    problem: str | None = None
    """Why the game cannot use the sheet, if it cannot."""


class SheetLife(BaseModel):
    """The key of a sheet that sets a side's life."""

    key: str
    noun: str


class Matchup(BaseModel):
    """The set-up form, as a request leaves it."""

    fields: list[RuleField]
    rules: dict[str, str]
    """The `rules` to send with the preset: those that apply and that differ from it."""
    sheets: list[SheetFigures]
    life: SheetLife | None
    """None if, under these rules, no sheet sets the life."""


class _RuleForm(NamedTuple):
    fields: list[RuleField]
    changes: dict[str, str]


def game_choices() -> dict[str, Any]:
    """The `games` that the page offers, the rules of each under the `presets`, and any `game_problems`.

    They are the registered games and those in the user's folder. One that has a fault hides no other.
    Nor does one of the user's models, whose faults are the `model_problems`.
    """
    folder = folder_of_games()
    models, model_problems = load_user_models()
    listings, problems = [], list(folder.problems.values())
    rules: dict[str, dict[str, Any]] = {name: {} for name in presets()}
    for variant, game in (all_games() | folder.games).items():
        try:
            with located(variant):
                listing = _listing(game, models)
                texts = {name: load_rules(game, path).texts() for name, path in presets().items()}
        except InputError as error:
            problems.append(str(error))
            continue
        listings.append(listing)
        for name, each in texts.items():
            rules[name][variant] = each
    return {
        "games": listings,
        "presets": rules,
        "game_problems": list(map(without_terminal, problems)),
        "model_problems": list(map(without_terminal, model_problems)),
    }


def _listing(game: type[Duel], models: Mapping[str, Network]) -> GameListing:
    duelists = list(game.default_sheets)
    if not is_registered(game):
        record = duel_record(load_duel(game))
        duelists = [record["a"], record["b"]]
    return GameListing(
        variant=game.variant,
        title=capital(game.title),
        about=game.about,
        has_network=has_bundled_network(game.variant),
        networks=networks_for(game.variant, models),
        duelists=duelists,
        has_nobles=has_generated_nobles(game),
    )


def describe_matchup(asked: DuelRequest) -> Matchup:
    """The form for a request, even one whose rules or sheets the game would refuse.

    Raises:
        InputError: The game, the preset or a sheet is not known, or a sheet cannot be read at all.
    """
    game = asked.game()
    preset = load_rules(game, asked.preset_file())
    form = _rule_form(game, preset, asked.rules)
    rules = preset
    # A wrong rule is reported by the odds and by the start of the duel. The sheets can still be shown.
    with suppress(InputError):
        rules = preset.changed(**form.changes)

    # Each sheet meets itself, so that a fault in one does not hide the other's figures.
    sheets, life = [], None
    for sheet in (asked.sheet(A), asked.sheet(B)):
        try:
            duel = game(sheet, sheet, rules)
        except InputError as error:
            problem = why_unfit(game, sheet) or capital(for_page(str(error), game))
            sheets.append(SheetFigures(problem=problem))
            continue
        sheets.append(_figures(duel))
        if duel.meter.is_on_sheet:
            life = SheetLife(key=duel.meter.field, noun=duel.meter.noun)
    return Matchup(fields=form.fields, rules=form.changes, sheets=sheets, life=life)


def fullest_figures(sheet: Sheet) -> SheetFigures:
    """A sheet's figures in the game that reads the most of it, among those that can use it."""
    for game in sorted(all_games().values(), key=lambda game: -len(game.Stats.declared)):
        with suppress(InputError):
            return _figures(game(sheet, sheet))
    return SheetFigures()


def _figures(duel: Duel) -> SheetFigures:
    """A's figures, beginning with the life if the sheet has any."""
    meter, figures = duel.meter, duel.words.figures(A)
    if meter.is_on_sheet:
        figures = [meter.amount(meter.full[A]), *figures]
    return SheetFigures(figures=figures, details=duel.words.details(A))


def _rule_form(game: type[Duel], preset: Keys, typed: Mapping[str, Any]) -> _RuleForm:
    """The form's fields, when what a user has typed is laid over a preset."""
    set_by_preset = preset.unusual()
    values: dict[str, Any] = {}
    texts: dict[str, str] = {}
    changed: set[str] = set()
    for name, key in preset.declared.items():
        default = key.default_among(values)
        value = untouched = set_by_preset.get(name, default)
        if name in typed:
            try:
                value = key.read(typed[name])
            except InputError:
                texts[name] = str(typed[name])
                changed.add(name)
        # A menu gives way to an earlier rule that it clashes with, since it could not show its value.
        if key.options and _clash(game, key, value, values):
            value = default
        if value != untouched:
            changed.add(name)
        values[name] = value
        texts.setdefault(name, key.text(value))

    fields = [
        _field(game, preset, key, texts[name], values)
        for name, key in preset.declared.items()
        if key.is_one_line
    ]
    changes = {field.name: field.value for field in fields if field.applies and field.name in changed}
    return _RuleForm(fields, changes)


def _field(game: type[Duel], preset: Keys, key: Key[Any], text: str, values: Mapping[str, Any]) -> RuleField:
    limits = key.limits
    return RuleField(
        name=key.name,
        label=key.label,
        options=[
            RuleOption(value=value, label=option.label, clash=_clash(game, key, key.read(value), values))
            for value, option in key.options.items()
        ],
        limits=Limits(min=limits[0], max=limits[-1], step=limits.step) if limits else None,
        value=text,
        applies=preset.applies_among(key, values),
    )


def _clash(game: type[Duel], key: Key[Any], value: object, values: Mapping[str, Any]) -> str | None:
    """Why a key cannot have this value beside the other `values`, or None if it can."""
    try:
        key.check_among({**values, key.name: value})
    except InputError as error:
        return for_page(f"{key.name}: {error}", game)
    return None
