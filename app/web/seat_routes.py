"""A player's routes. The token is the seat: it opens one side of one duel, and nothing else."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Request
from starlette.concurrency import run_in_threadpool

from ...play.store import ConflictError, FullError, MissingError
from ...rules.errors import InputError
from .hall import Hall
from .live import Live, WrongAnswerError
from .rematch import rematch_of
from .replies import SeatView
from .requests import Answer
from .review_view import review_view
from .routing import REFUSALS, After, InHall, Wait, hall_of
from .work import BusyError

_CANNOT_GO_ON = "The duel cannot go on just now. Tell the game master."
_DISK_IS_FULL = (
    "The computer that runs Touché has a full disk, or one that has failed, so nothing was done. "
    "Free some room there, and try again. The duel so far is saved."
)

Token = Annotated[str, Path(max_length=100)]
router = APIRouter(prefix="/api/seats/{token}", tags=["player"], responses=REFUSALS)


@asynccontextmanager
async def _seated(hall: Hall, token: str) -> AsyncIterator[tuple[int, str]]:
    """Give the duel's number and the seat that a token opens, and screen the errors of what follows.

    Only errors known to be harmless reach a player, since those of the database or the NPC may name files.
    """
    try:
        if (found := await hall.seat_of(token)) is None:
            raise MissingError
        yield found
    except MissingError:
        raise HTTPException(404, "This link opens no duel. Ask the game master for a new one.") from None
    except (WrongAnswerError, ConflictError, BusyError):
        raise
    except InputError as error:
        logging.getLogger(__name__).warning("A player cannot go on: %s", error)
        raise HTTPException(503, _DISK_IS_FULL if isinstance(error, FullError) else _CANNOT_GO_ON) from None


@router.get("")
async def seat_view(token: Token, request: Request, after: After = None, wait: Wait = 0) -> SeatView:
    """The duel as this seat may see it."""
    hall = hall_of(request)
    async with _seated(hall, token) as (number, seat):
        return await hall.view(number, seat, after, wait)


@router.post("/answers")
async def seat_answer(token: Token, answer: Answer, request: Request) -> SeatView:
    """Give this seat's choice, guess or dice."""
    hall = hall_of(request)
    async with _seated(hall, token) as (number, seat):
        return await hall.act(number, lambda live: live.answer(seat, answer))


@router.get("/review")
async def seat_review(token: Token, hall: InHall) -> dict[str, Any]:
    """The review of a duel that was played alone, once it is over."""
    async with _seated(hall, token) as (number, _):
        live = await _played_alone(hall, number)
        if (await run_in_threadpool(live.current)).playthrough.score is None:
            raise ConflictError("the duel is not over, so it has no review yet.")
        return await run_in_threadpool(review_view, live)


@router.post("/rematch")
async def seat_rematch(token: Token, hall: InHall) -> dict[str, str]:
    """Start again a duel that was played alone, and give the path of the new `page`. It acts once."""
    async with _seated(hall, token) as (number, seat):
        following = await rematch_of(await _played_alone(hall, number), hall)
        return {"page": f"/play/{following.tokens[seat]}"}


async def _played_alone(hall: Hall, number: int) -> Live:
    live = await hall.live(number)
    if not live.is_alone:
        raise HTTPException(403, "This duel has a game master. Ask them for that.")
    return live
