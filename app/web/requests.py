"""What a request may say. It names sheets, presets and styles from lists, and never a file or a class."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from ...agents.nobles.dial import DEFAULT_SKILL
from ...play.npc import Record
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import located
from ...rules.sheet import Sheet
from ...sheets.loading import load_duel
from ...sheets.rules_files import presets
from ...sheets.sheet_files import load_sheet
from ...sheets.style_files import DEFAULT_STYLE, Style, load_style, style_record, styles
from ...sheets.user_roster import roster_file
from .work import check_size

Side = Literal["a", "b"]
Word = Annotated[StrictStr, Field(min_length=1, max_length=100)]
Whole = Annotated[StrictInt, Field(ge=0, le=1000)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Pasted(_Strict):
    text: Annotated[StrictStr, Field(description="A stat block, a Foundry VTT export or TOML.")]


class RosterEntry(_Strict):
    sheet: dict[str, Any]
    name: Word | None = None


class DuelRequest(_Strict):
    variant: Literal["flurry", "duelist"] = "duelist"
    a: Annotated[Word | dict[str, Any], Field(description="A name in the roster, or a sheet's keys.")] = (
        "captain"
    )
    b: Word | dict[str, Any] = "baron"
    preset: Word = "as-written"
    rules: Annotated[
        dict[Word, Word | StrictBool | StrictInt], Field(description="As --rule takes them.")
    ] = {}

    def duel(self) -> Duel:
        with located("preset"):
            preset = presets()[fields.one_of(*presets())(self.preset)]
        duel = load_duel(self.variant, _sheet("a", self.a), _sheet("b", self.b), preset, self.rules)
        check_size(duel)
        return duel


def _sheet(side: str, given: str | dict[str, Any]) -> Sheet:
    with located(side):
        return load_sheet(roster_file(given) if isinstance(given, str) else given)


class OddsRequest(DuelRequest):
    style: Word = DEFAULT_STYLE
    skill: Annotated[StrictInt, Field(ge=0, le=100)] = DEFAULT_SKILL

    def loaded_style(self) -> Style:
        with located("style"):
            return load_style(styles()[fields.one_of(*styles())(self.style)])


class StartRequest(OddsRequest):
    opponent: Literal["noble", "ppo", "nash", "random", "person"] = "noble"
    typed: Annotated[list[Side], Field(max_length=2, description="Who rolls real dice.")] = []
    rival: Annotated[StrictBool, Field(description="The noble remembers the player between duels.")] = False
    key: Annotated[Word, Field(description="Any text that is new. Sent again, it starts no second duel.")]

    def npc(self) -> Record | None:
        if self.opponent == "person":
            return None
        dial = {"skill": self.skill, "style": style_record(self.loaded_style())}
        return {"agent": self.opponent, "options": dial if self.opponent in ("noble", "ppo") else {}}


class CellRequest(DuelRequest):
    hp: Annotated[list[Whole], Field(min_length=2, max_length=2, description="As the map's axes give them.")]
    guesser: Literal["none", "a", "b"] = "none"
    lead: Annotated[StrictInt, Field(ge=-100, le=100)] = 0


class Answer(_Strict):
    turn: Annotated[Word, Field(description="Of the need that this answers. Sent again, it acts once.")]
    text: Annotated[
        StrictStr, Field(min_length=1, max_length=200, description="A card, a script, a move, dice, or roll.")
    ]


class Order(_Strict):
    version: Annotated[
        StrictInt, Field(ge=0, description="Of the view that was seen. Sent again, it acts once.")
    ]
    kind: Literal["undo", "adjust", "yield", "spare", "show", "hide"]
    side: Side = "a"
    hp: Whole = 0
