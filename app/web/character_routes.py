"""The character editor's routes: drafts from a text, the roster or a generated noble, and saving them."""

import base64
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr
from starlette.concurrency import run_in_threadpool

from ...agents.even_match import even_match, has_generated_nobles
from ...games.registry import named_game
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, shown
from ...rules.position import A
from ...rules.sheet import Sheet
from ...rules.text import capital, percent
from ...sheets.generated import MAX_LEVEL, Noble, noble_of_level
from ...sheets.importing import MAX_TEXT, read_for_form
from ...sheets.records import sheet_record
from ...sheets.roster_edits import NamesakeError, assumed_in, save_character
from ...sheets.sheet_files import import_sheet, load_sheet, roster
from ...sheets.sheet_keys import reading_for
from ...sheets.storage.files import decoded
from ...sheets.user_roster import remove_from_roster, roster_file
from .character_form import CharacterForm, describe_character, fault_in
from .gm_token import GM_ONLY
from .requests import DEFAULT_GAME, DuelRequest, Word
from .roster import ROSTER_LOCK, RosterListing, roster_listing
from .routing import REFUSALS, InHall
from .wording import without_terminal

# What a character is called until the text, or the game master, gives a name.
_NAMELESS = "Nameless"

Seed = Annotated[StrictInt, Field(ge=0, le=2**53, description="One seed is one person.")]
RosterName = Annotated[StrictStr, Field(min_length=1, max_length=255, description="A name in the roster.")]

router = APIRouter(prefix="/api/editor", tags=["game master"], dependencies=[GM_ONLY], responses=REFUSALS)


class _ForGame(BaseModel):
    model_config = ConfigDict(extra="forbid")

    variant: Word = DEFAULT_GAME


class FormRequest(_ForGame):
    """A draft: a sheet's keys, with each value as it was stored or typed. A blank one is left out."""

    sheet: dict[str, Any] = {}


class SaveRequest(FormRequest):
    """A draft for the roster."""

    assumed: Annotated[dict[Word, StrictStr], Field(description="Notes by key, to keep in the file.")] = {}
    was: Annotated[RosterName | None, Field(description="The character that was edited, if any.")] = None
    replace: Annotated[StrictBool, Field(description="Whether it may replace a namesake.")] = False


class ReadRequest(_ForGame):
    """A pasted `text`, or the `data` of a `file`."""

    text: StrictStr = ""
    file: Annotated[StrictStr, Field(max_length=255, description="Its name. It is never opened.")] = ""
    data: Annotated[StrictStr | None, Field(description="Its bytes, in base64.")] = None


class OpenRequest(_ForGame):
    """A character to be edited."""

    name: RosterName


class RemoveRequest(BaseModel):
    """A character to be removed."""

    model_config = ConfigDict(extra="forbid")

    name: RosterName


class NobleRequest(_ForGame):
    """A noble to be generated."""

    level: Word | StrictInt
    seed: Seed


class MatchRequest(DuelRequest):
    """A duel whose side `a` needs an opponent. Side `b` is ignored."""

    seed: Seed


class Draft(BaseModel):
    """What the editor's form starts from."""

    sheet: dict[str, Any]
    assumed: dict[str, str] = {}
    """By key, what had to be assumed."""
    missing: dict[str, str] = {}
    """By key, why it could not be read."""
    unused: list[str] = []
    """The parts of the text that look like statistics, and were not used."""
    about: str = ""
    refusal: str = ""
    """Why nothing could be read of this character, if so."""


class Saved(BaseModel):
    """The character's name in the roster, and the roster as it now is."""

    name: str
    roster: list[RosterListing]


@router.post("/form")
def form(asked: FormRequest) -> CharacterForm:
    """A game's fields for a draft, each with what is wrong with it, and the sheet if nothing is."""
    return describe_character(named_game(asked.variant), asked.sheet)


@router.post("/read")
def read(asked: ReadRequest) -> list[Draft]:
    """A draft of each character in a text or a file, as far as it can be read for a game."""
    file = fields.valid_unicode(asked.file)
    place = "The text" if asked.data is None else f"The file {shown(file)}"
    text = asked.text if asked.data is None else _text_of(asked.data, place)
    unnamed = PureWindowsPath(file).stem.strip() or _NAMELESS
    game = named_game(asked.variant)
    try:
        readings = read_for_form(fields.valid_unicode(text), game, name=unnamed)
    except InputError as error:
        raise InputError(f"{place} cannot be read: {error}") from None

    drafts = []
    for each in readings:
        assumed = {key: capital(without_terminal(note)) for key, note in each.assumed.items()}
        if each.name == _NAMELESS:
            assumed["name"] = "The text gives none."
        draft = Draft(
            sheet={**each.others, **each.values, "name": each.name},
            about=assumed.pop("text", ""),
            assumed=assumed,
            missing={key: capital(cause) for key, cause in each.missing.items()},
            unused=list(each.unused),
            refusal=capital(each.refusal),
        )
        drafts.append(draft)
    return drafts


@router.post("/open")
def open_character(asked: OpenRequest) -> Draft:
    """A draft of one of the roster's characters, with the notes that were saved on what was assumed."""
    game, path = named_game(asked.variant), roster_file(asked.name)
    try:
        with reading_for(game):
            sheet = sheet_record(import_sheet(path, pick="1").sheet)
    except InputError:
        # A designer's game refuses one of its values. The form will show which.
        sheet = sheet_record(import_sheet(path, pick="1").sheet)
    notes = {key: capital(without_terminal(note)) for key, note in assumed_in(path).items()}
    return Draft(sheet=sheet, assumed=notes)


@router.post("/save")
def save(asked: SaveRequest) -> Saved:
    """Add a character, or change the one that it `was`. Sent again, it changes nothing more.

    A bundled character is never replaced. A namesake of the user's own gets 409, unless `replace` is true.
    """
    sheet = _for_the_roster(named_game(asked.variant), asked.sheet)
    with ROSTER_LOCK:
        try:
            name = save_character(sheet, was=asked.was, replace=asked.replace, assumed=asked.assumed)
        except NamesakeError as error:
            raise HTTPException(409, capital(str(error))) from None
    return Saved(name=name, roster=roster_listing())


@router.post("/remove")
def remove(asked: RemoveRequest) -> list[RosterListing]:
    """Remove one of the user's own characters, if it is still there, and give the roster."""
    with ROSTER_LOCK:
        if asked.name.strip().lower() in roster():
            remove_from_roster(asked.name)
    return roster_listing()


@router.post("/noble")
def generated_noble(asked: NobleRequest) -> Draft:
    """A draft of a generated noble."""
    _require_nobles(named_game(asked.variant))
    noble = noble_of_level(fields.whole(1, MAX_LEVEL)(asked.level), asked.seed)
    return Draft(sheet=sheet_record(noble.sheet), about=f"{_origin(noble)}.")


@router.post("/even-match")
async def even_noble(asked: MatchRequest, hall: InHall) -> Draft:
    """A draft of a noble who is an even match for side `a`, under these rules."""

    def mirror() -> Duel:
        _require_nobles(asked.game())
        return asked.model_copy(update={"b": asked.a}).duel()

    duel = await run_in_threadpool(mirror)
    game, player = type(duel), duel.sheets[A]
    match = await hall.work.result(
        ("even match", duel, asked.seed),
        lambda progress: even_match(game, player, asked.seed, rules=duel.rules, progress=progress),
    )
    origin = f"{_origin(match.based_on)}, tuned to" if match.based_on else "A noble with the same figures as"
    verdict = f"If both play perfectly, {player.name} scores {percent(match.value, 1)}."
    with reading_for(game):
        return Draft(sheet=sheet_record(match.sheet), about=f"{origin} {player.name}. {verdict}")


def _text_of(data: str, place: str) -> str:
    try:
        content = base64.b64decode(data, validate=True)
    except ValueError:
        raise InputError("data: it is not base64.") from None
    return decoded(content, place, limit=MAX_TEXT, what="character")


def _for_the_roster(game: type[Duel], draft: dict[str, Any]) -> Sheet:
    """A draft as a sheet that reads back whichever game is played. Raises InputError if it would not."""
    checked = describe_character(game, draft)
    if checked.sheet is None:
        faults = [f"{field.label}: {field.problem}" for field in checked.fields if field.problem]
        raise InputError(" ".join(faults) or checked.problem)
    try:
        return load_sheet(checked.sheet)
    except InputError as error:
        key, cause = fault_in(error, checked.sheet)
        place = f"{key.label}: " if key else ""
        raise InputError(f"The roster serves every game, and another refuses this. {place}{cause}") from None


def _require_nobles(game: type[Duel]) -> None:
    if not has_generated_nobles(game):
        raise InputError(f"{capital(game.title)} has no generated nobles.")


def _origin(noble: Noble) -> str:
    return f"A level {noble.level} {noble.class_name} with a {noble.weapon}"
