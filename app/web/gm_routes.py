"""The game master's routes."""

import io
import secrets
from functools import partial
from typing import Annotated, Any, Literal

import segno
from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from ...agents.nobles.dial import DEFAULT_SKILL, SKILLS
from ...agents.nobles.people import KINDS
from ...games import all_games
from ...rules.errors import InputError
from ...rules.position import SIDES
from ...sheets.importing import Imported, read_characters
from ...sheets.records import sheet_record
from ...sheets.sheet_files import load_sheet
from ...sheets.style_files import DEFAULT_STYLE, load_style, styles
from ...sheets.user_roster import add_to_roster, default_name, list_roster, roster_name
from ...solver.progress import Progress
from ...solver.solution import Solution, solve
from ..card.page import make_card
from .access import GM
from .explore import Cell, ValueMap, cell_of, value_map
from .gm_token import GM_ONLY
from .guard import CARD_POLICY
from .hall import Hall
from .live import Live, lay_table, split_seating
from .matchup import Matchup, describe_matchup, fullest_figures, game_choices
from .odds import Odds, odds_of
from .rematch import SEEDS, rematch_of
from .replies import GmView
from .requests import (
    DEFAULT_GAME,
    DEFAULT_PRESET,
    Answer,
    CellRequest,
    DuelRequest,
    OddsRequest,
    Order,
    Pasted,
    RosterEntry,
    Side,
    StartRequest,
)
from .review_view import review_view
from .roster import ROSTER_LOCK, roster_listing
from .routing import REFUSALS, After, InHall, Wait, hall_of
from .solo import may_play_alone, solo_page
from .wording import without_terminal
from .work import states_of

Number = Annotated[int, Path(ge=1, le=2**62)]
Address = Annotated[str | None, Query(description="One of the duel's `addresses`; by default, the first.")]

router = APIRouter(prefix="/api", tags=["game master"], dependencies=[GM_ONLY], responses=REFUSALS)


@router.get("/choices")
def choices(hall: InHall) -> dict[str, Any]:
    """All that set-up offers: the games, the roster, the styles, and each preset's rules."""
    listed_styles = []
    for name, path in styles().items():
        try:
            listed_styles.append({"name": name, "description": load_style(path).description})
        except InputError as error:
            listed_styles.append({"name": name, "problem": without_terminal(str(error))})
    sheet_a, sheet_b = all_games()[DEFAULT_GAME].default_sheets
    return {
        **game_choices(),
        "matchup": {"variant": DEFAULT_GAME, "a": sheet_a, "b": sheet_b, "preset": DEFAULT_PRESET},
        "roster": roster_listing(),
        "styles": listed_styles,
        "style": DEFAULT_STYLE,
        "skill": DEFAULT_SKILL,
        "skills": SKILLS,
        "players": {kind: assumed.name for kind, assumed in KINDS.items()},
        "is_open": hall.access.is_open,
    }


@router.post("/characters")
def read_pasted(pasted: Pasted) -> list[dict[str, Any]]:
    """Read pasted text: each character in it, with what was assumed, or why it cannot be read."""
    characters = []
    for found in read_characters(pasted.text):
        if isinstance(found, Imported):
            figures = fullest_figures(found.sheet).model_dump(include={"figures", "details"})
            sheet = sheet_record(found.sheet)
            characters.append({"name": found.name, "sheet": sheet, "assumed": found.assumed, **figures})
        else:
            characters.append({"name": found.name, "problem": without_terminal(found.reason)})
    return characters


@router.post("/matchup")
def matchup(asked: DuelRequest) -> Matchup:
    """The set-up form for a game: its rules with their values, and what it reads of both sheets."""
    return describe_matchup(asked)


@router.post("/roster")
def add_sheet(entry: RosterEntry) -> dict[str, str]:
    """Add a sheet to the roster. It replaces nothing, and sent again it adds nothing."""
    sheet = load_sheet(entry.sheet)
    name = roster_name(entry.name or default_name(sheet.name))
    with ROSTER_LOCK:
        known = {each.name: each.sheet for each in list_roster()}
        if name not in known:
            add_to_roster(sheet, name)
        elif known[name] != sheet:
            raise HTTPException(409, f"The roster already has another {name}. Choose another name.")
    return {"name": name}


@router.post("/odds")
async def odds(asked: OddsRequest, hall: InHall) -> Odds:
    """How often the player beats this noble."""
    duel, style = await run_in_threadpool(lambda: (asked.duel(), asked.loaded_style()))
    key = "odds", duel, style, asked.skill
    return await hall.work.result(key, lambda progress: odds_of(duel, style, asked.skill, progress))


@router.post("/explore")
async def explore(asked: DuelRequest, hall: InHall) -> ValueMap:
    """A map of the duel's value, and the positions that can arise."""
    found, _ = await _explored(asked, hall)
    return found


@router.post("/explore/cell")
async def explore_cell(asked: CellRequest, hall: InHall) -> Cell:
    """Both mixes and the stage matrix at one position."""
    _, solution = await _explored(asked, hall)
    return await run_in_threadpool(lambda: cell_of(solution, asked.position(solution.duel)))


async def _explored(asked: DuelRequest, hall: Hall) -> tuple[ValueMap, Solution]:
    duel = await run_in_threadpool(asked.duel)
    return await hall.work.result(
        ("map", duel), lambda progress: value_map(duel, progress), states=states_of(duel)
    )


@router.get("/duels")
def saved_duels(hall: InHall) -> list[dict[str, Any]]:
    """Every saved duel, the oldest first.

    One that is played alone has the path of its `solo_page`. `may_play_alone` is also true of a duel against
    an NPC that is not known to have a game master.
    """
    store, duels = hall.service.store, hall.service.summaries()
    for duel in duels:
        number, is_readable = duel["number"], bool(duel["variant"])
        duel["solo_page"] = solo_page(store, number)
        duel["may_play_alone"] = is_readable and may_play_alone(store, number)
    return duels


@router.post("/duels")
async def start_duel(asked: StartRequest, hall: InHall) -> GmView:
    """Start a duel."""
    service = hall.service
    # The request's key is stored beside the seats' tokens. The prefix keeps it from ever matching one.
    key = f"key {asked.key!a}"

    def started_earlier() -> int | None:
        found = service.store.seat_of(key)
        return found[0] if found else None

    def start(progress: Progress) -> Live:
        if number := started_earlier():
            return Live(service, service.open(number), hall.access, progress)
        duel, npc = asked.duel(), asked.npc()
        solving, preparing = split_seating(progress, has_npc=npc is not None)
        # A duel that cannot be solved must never be saved. The solution is held so that `Live` reuses it.
        _solution = solve(duel, progress=solving)
        typed = [side for side, name in enumerate(SIDES) if name in asked.typed]
        seed = secrets.randbelow(SEEDS)
        sitting = service.start(
            duel,
            npc,
            seed=seed,
            typed=typed,
            rival=asked.rival,
            stakes=asked.stakes,
            key=key,
            along=partial(lay_table, service.store, has_npc=npc is not None, alone=asked.alone),
            progress=preparing,
        )
        return Live(service, sitting, hall.access, progress)

    if key not in hall.seating and (number := await run_in_threadpool(started_earlier)):
        return await _view_now(number, hall)
    live = await hall.seating.result(key, start, keep=False)
    hall.keep(live)
    return await _view_now(live.sitting.number, hall)


@router.get("/duels/{number}")
async def gm_view(number: Number, request: Request, after: After = None, wait: Wait = 0) -> GmView:
    """The duel, with its secrets."""
    return _as_gm(await hall_of(request).view(number, GM, after, wait))


@router.delete("/duels/{number}", status_code=204)
async def delete_duel(number: Number, hall: InHall) -> None:
    """Delete a duel. Its players' links stop working."""
    await run_in_threadpool(hall.service.store.delete, [number])
    hall.drop(number)


@router.post("/duels/{number}/answers")
async def answer_for_anyone(number: Number, answer: Answer, hall: InHall) -> GmView:
    """Enter either side's choice, guess or dice."""
    return _as_gm(await hall.act(number, lambda live: live.answer(GM, answer)))


@router.post("/duels/{number}/orders")
async def give_order(number: Number, order: Order, hall: InHall) -> GmView:
    """Undo, set hit points, have a side yield or be spared, or show the players the odds."""
    return _as_gm(await hall.act(number, lambda live: live.order(order)))


@router.post("/duels/{number}/alone")
async def play_alone(number: Number, hall: InHall) -> dict[str, str]:
    """Go on alone with a duel that began elsewhere, and give the path of the player's `page`."""
    live = await hall.live(number)
    return {"page": await run_in_threadpool(live.play_alone)}


@router.post("/duels/{number}/rematch")
async def rematch(number: Number, hall: InHall) -> GmView:
    """Start a finished duel again, with every setting kept. Sent again, it starts no second duel."""
    following = await rematch_of(await hall.live(number), hall)
    return await _view_now(following.sitting.number, hall)


@router.get("/duels/{number}/review")
async def review(number: Number, hall: InHall) -> dict[str, Any]:
    """The review as a table, in sentences, and as Markdown."""
    return await run_in_threadpool(review_view, await hall.live(number))


@router.get("/duels/{number}/card", response_class=HTMLResponse)
async def card(
    number: Number, hall: InHall, die: Annotated[Literal["d100", "d6"], Query()] = "d100"
) -> Response:
    """The printable page for this duel's noble."""
    sitting = (await hall.live(number)).sitting
    if sitting.style is None:
        raise InputError("only a noble with a style has a card. Start a duel against one.")
    skill = sitting.setup["npc"]["options"].get("skill", DEFAULT_SKILL)
    asked = sitting.duel, sitting.style, skill, die
    page = await hall.work.result(("card", asked), lambda progress: make_card(*asked, progress=progress).html)
    return HTMLResponse(page, headers={"content-security-policy": CARD_POLICY})


@router.get(
    "/duels/{number}/qr/{seat}", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}}
)
async def qr_code(number: Number, seat: Side, hall: InHall, address: Address = None) -> Response:
    """A seat's link as a QR code."""
    link = (await hall.live(number)).links.get(seat)
    if link is None:
        raise HTTPException(404, "The NPC has that seat, and needs no link.")
    if address is not None:
        if address not in hall.access.link_addresses:
            raise HTTPException(404, "Players' links cannot use that address. Give one of the duel's own.")
        link = hall.access.url_at(address) + link.removeprefix(hall.access.table_url)
    image = io.BytesIO()
    segno.make_qr(link, error="m").save(image, kind="svg", scale=5, light="#fff")
    return Response(image.getvalue(), media_type="image/svg+xml")


async def _view_now(number: int, hall: Hall) -> GmView:
    return _as_gm(await hall.view(number, GM, None, 0))


def _as_gm(view: object) -> GmView:
    assert isinstance(view, GmView)
    return view
