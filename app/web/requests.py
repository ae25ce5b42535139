"""What a request may say. It names games, sheets, presets, styles and models from lists, and never a file."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from ...agents.networks.network import Network
from ...agents.networks.user_models import model_folder
from ...agents.nobles.dial import DEFAULT_SKILL
from ...games.registry import is_registered, named_game
from ...play.npc import Record
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.position import SIDES, A, B, Position
from ...rules.sheet import MAX_HP, Sheet
from ...sheets.loading import default_sheet, load_duel, sheet_for
from ...sheets.positions import read_position
from ...sheets.rules_files import presets
from ...sheets.style_files import DEFAULT_STYLE, Style, load_style, style_record, styles
from ...sheets.user_roster import roster_file
from .networks import BUNDLED
from .work import check_size

# The first release promised this game to a request that names none.
DEFAULT_GAME = "duelist"
DEFAULT_PRESET = "as-written"

Side = Literal["a", "b"]
Word = Annotated[StrictStr, Field(min_length=1, max_length=100)]
Count = Annotated[StrictInt, Field(ge=0, le=MAX_HP)]
SheetChoice = Annotated[
    Word | dict[str, Any] | None,
    Field(description="A name in the roster, or a sheet's keys. By default, the game's own character."),
]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Pasted(_Strict):
    """Text to be read as characters."""

    text: Annotated[StrictStr, Field(description="A stat block, a Foundry VTT export or TOML.")]


class RosterEntry(_Strict):
    """A sheet for the roster. Without a `name`, it is filed under one made from the character's."""

    sheet: dict[str, Any]
    name: Word | None = None


class DuelRequest(_Strict):
    """A game, two sheets and the rules."""

    variant: Annotated[Word, Field(description="One of the `games` of /api/choices.")] = DEFAULT_GAME
    a: SheetChoice = None
    b: SheetChoice = None
    preset: Word = DEFAULT_PRESET
    rules: Annotated[
        dict[Word, Word | StrictBool | StrictInt], Field(description="As --rule takes them.")
    ] = {}

    def game(self) -> type[Duel]:
        """The game that is asked for. Raises InputError unless it is registered or in the user's folder."""
        return named_game(self.variant)

    def duel(self) -> Duel:
        """The duel that is asked for. Raises InputError if it is wrong, or too large for the page."""
        duel = load_duel(self.game(), self.sheet(A), self.sheet(B), self.preset_file(), self.rules)
        check_size(duel)
        return duel

    def sheet(self, side: int) -> Sheet:
        """A side's sheet. Raises InputError if it is not in the roster, or cannot be read."""
        given = (self.a, self.b)[side]
        game = self.game()
        if given is None and not is_registered(game):
            return default_sheet(game, side)
        if given is None:
            given = game.default_sheets[side]
        with located(SIDES[side]):
            return sheet_for(game, roster_file(given) if isinstance(given, str) else given)

    def preset_file(self) -> Path:
        """The file of the preset. Raises InputError if there is none of that name."""
        known = presets()
        with located("preset"):
            return known[fields.one_of(*known)(self.preset)]


class OddsRequest(DuelRequest):
    """A duel against a noble."""

    style: Word = DEFAULT_STYLE
    skill: Annotated[StrictInt, Field(ge=0, le=100)] = DEFAULT_SKILL

    def loaded_style(self) -> Style:
        """The noble's style. Raises InputError if there is none of that name, or it cannot be read."""
        known = styles()
        with located("style"):
            return load_style(known[fields.one_of(*known)(self.style)])


class StartRequest(OddsRequest):
    """A duel to be started and saved."""

    opponent: Literal["noble", "ppo", "network", "model", "nash", "random", "person"] = "noble"
    model: Annotated[
        Word | None, Field(description="For the opponent `model`: one of a game's `networks`.")
    ] = None
    typed: Annotated[list[Side], Field(max_length=2, description="Who rolls real dice.")] = []
    rival: Annotated[StrictBool, Field(description="The noble remembers the player between duels.")] = False
    stakes: Annotated[str, Field(max_length=200, description="What the duel is fought for.")] = ""
    alone: Annotated[StrictBool, Field(description="The player has no game master.")] = False
    key: Annotated[Word, Field(description="Any text that is new. Sent again, it starts no second duel.")]

    def npc(self) -> Record | None:
        """The NPC as a saved duel records it, or None if a person plays that side.

        Raises:
            InputError: The style or the model is not known, or a model is given to another opponent.
        """
        if (self.opponent == "model") != (self.model is not None):
            raise InputError('model: it names the network of the opponent "model". Give both, or neither.')
        if self.opponent == "person":
            if self.alone:
                raise InputError("alone: a duel of two people is not played alone. Choose another opponent.")
            return None
        dial = {"skill": self.skill, "style": style_record(self.loaded_style())}
        if self.model is not None:
            with located("model"):
                folder = model_folder(self.model)
                options = {} if Network.load(folder).history else dial
            return {"agent": "model", "options": {"name": fields.valid_unicode(folder.name), **options}}
        if self.opponent in BUNDLED:
            return {"agent": "ppo", "options": {"model": BUNDLED[self.opponent].model, **dial}}
        return {"agent": self.opponent, "options": dial if self.opponent == "noble" else {}}


class CellRequest(DuelRequest):
    """One position of a duel, where both sides choose. What is left out is as at the start."""

    hp: Annotated[
        Annotated[list[Count], Field(min_length=2, max_length=2)] | None,
        Field(description="The map's `lowest`, plus the row for A and the column for B."),
    ] = None
    guesser: Annotated[Literal["none", "a", "b"], Field(description="Short for that column.")] = "none"
    lead: Annotated[StrictInt, Field(ge=-100, le=100, description="Short for that column.")] = 0
    columns: Annotated[
        dict[Word, Annotated[StrictStr, Field(max_length=200)] | StrictBool | StrictInt],
        Field(description="A value for any of the map's `columns`, by name."),
    ] = {}

    def position(self, duel: Duel) -> Position:
        """The position that is asked for. Raises InputError if it cannot arise in `duel`."""
        # At their defaults the two short forms say nothing, so a game need not have such columns.
        short_forms = self.model_dump(include={"guesser", "lead"}, exclude_defaults=True)
        columns = short_forms | self.columns
        if duel.drawn and duel.drawn not in columns:
            columns |= _possible_dice(duel)
        position = read_position(duel, columns=columns)
        if self.hp is not None:
            if not duel.meter.fields:
                raise InputError(f"hp: {duel.meter.why_no_hit_points} Give the position by its columns.")
            position = duel.meter.put(position, self.hp)
        duel.locate(position)
        return position


def _possible_dice(duel: Duel) -> dict[str, str]:
    """A first result of the opening dice, as a column's text, if they can never give the start's own."""
    (column,) = (each for each in duel.columns if each.name == duel.drawn)
    results = [getattr(stage, column.name) for stage in duel.stages]
    return {} if getattr(duel.start, column.name) in results else {column.name: column.write(results[0])}


class Answer(_Strict):
    """A choice, a guess or dice."""

    turn: Annotated[Word, Field(description="Of the need that this answers. Sent again, it acts once.")]
    text: Annotated[
        StrictStr,
        Field(min_length=1, max_length=200, description="A choice, a guess, dice, or roll."),
    ]


class Order(_Strict):
    """An order of the game master's. `side` is whom it is about, and `hp` is the count for `adjust`."""

    version: Annotated[
        StrictInt, Field(ge=0, description="Of the view that was seen. Sent again, it acts once.")
    ]
    kind: Literal["undo", "adjust", "bonus", "yield", "spare", "show", "hide", "reveal"]
    side: Side = "a"
    hp: Count = 0
    habit: Annotated[StrictInt, Field(ge=0, description="For `reveal`: from the view's `habits`.")] = 0
    text: Annotated[
        StrictStr | None,
        Field(max_length=200, description="For bonus, such as +2. For adjust, in place of hp: 7, +2 or -3."),
    ] = None
