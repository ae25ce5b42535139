"""The routes that prepare a noble before any duel: the skill for a wanted chance, and the printable card."""

import hashlib
from collections import OrderedDict
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, StrictInt
from starlette.concurrency import run_in_threadpool

from ...agents.nobles.handicap import find_handicap, read_player
from ...solver.progress import Progress
from ..card.page import make_card
from ..handicap_text import Answer, handicap_lines
from .gm_token import GM_ONLY
from .guard import CARD_POLICY
from .requests import OddsRequest, Word
from .routing import REFUSALS, InHall
from .wording import for_page

# How many of the latest cards can still be opened.
_MOST_CARDS = 32

router = APIRouter(prefix="/api", tags=["game master"], dependencies=[GM_ONLY], responses=REFUSALS)


class SkillRequest(OddsRequest):
    """A duel against a noble whose skill is to be found. `skill` is not used."""

    player_wins: Annotated[StrictInt, Field(ge=0, le=100, description="The wanted chance, in percent.")]
    player: Annotated[Word, Field(description="A kind of player, as in the odds' `wins`.")] = "casual"


class FoundSkill(BaseModel):
    """The skill that comes nearest to a wanted chance."""

    skill: int
    wins: float
    """The player's chance at that skill."""
    reached: bool
    """Whether the wanted chance is within reach of the skills."""
    lines: list[str]
    """The same in sentences. Out of reach, they give the smallest change of a sheet that would do."""


class CardRequest(OddsRequest):
    """A noble to be played from paper."""

    die: Literal["d100", "d6"] = "d100"


class CardLink(BaseModel):
    """Where a card can be opened, until the server stops or has made many more."""

    path: str


@router.post("/skill")
async def find_skill(asked: SkillRequest, hall: InHall) -> FoundSkill:
    """The noble's skill at which the player wins as often as is wanted."""
    duel, style = await run_in_threadpool(lambda: (asked.duel(), asked.loaded_style()))
    wanted, player = asked.player_wins / 100, read_player(asked.player)

    def find(progress: Progress) -> FoundSkill:
        found = find_handicap(duel, style, wanted, player, progress)
        lines = [for_page(line, type(duel)) for line in handicap_lines(duel, Answer(wanted, player, found))]
        return FoundSkill(skill=found.skill, wins=found.wins, reached=found.reached, lines=lines)

    return await hall.work.result(("skill", duel, style, wanted, player), find)


@router.post("/cards")
async def prepare_card(asked: CardRequest, hall: InHall, request: Request) -> CardLink:
    """Make a noble's printable card, and start no duel."""
    duel, style = await run_in_threadpool(lambda: (asked.duel(), asked.loaded_style()))
    noble = duel, style, asked.skill, asked.die
    page = await hall.work.result(("card", noble), lambda progress: make_card(*noble, progress=progress).html)
    # The card has its own address because it needs its own policy, which a browser takes from the response.
    name = hashlib.sha256(page.encode()).hexdigest()[:16]
    cards: OrderedDict[str, str] = request.app.state.cards
    cards[name] = page
    cards.move_to_end(name)
    if len(cards) > _MOST_CARDS:
        cards.popitem(last=False)
    return CardLink(path=f"/api/cards/{name}")


@router.get("/cards/{name}", response_class=HTMLResponse)
async def prepared_card(name: str, request: Request) -> Response:
    """A card that was made lately."""
    page = request.app.state.cards.get(name)
    if page is None:
        raise HTTPException(404, "That card is no longer kept. Ask for it again.")
    return HTMLResponse(page, headers={"content-security-policy": CARD_POLICY})
