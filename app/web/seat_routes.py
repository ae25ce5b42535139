"""A player's routes. The token is the seat: it opens one side of one duel, and nothing else."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path
from starlette.concurrency import run_in_threadpool

from ...rules.errors import InputError
from ...rules.position import SIDES
from ..table.store import StoreError
from .requests import Answer
from .routing import REFUSALS, After, InHall, Wait
from .views import SeatView
from .work import BusyError, UnfinishedError


async def _seat(token: Annotated[str, Path(max_length=100)], hall: InHall) -> AsyncIterator[tuple[int, str]]:
    """Errors of the database or of the NPC name files and settings, which are not for a player."""
    trouble = HTTPException(503, "The duel cannot go on just now. The game master's screen says why.")
    try:
        number, seat = await run_in_threadpool(hall.table.store.seat_of, token) or (None, "")
        if number is None or seat not in SIDES:
            raise HTTPException(404, "This link opens no duel. Ask the game master for a new one.")
        await hall.live(number)
    except (UnfinishedError, BusyError):
        raise
    except InputError:
        raise trouble from None
    try:
        yield number, seat
    except StoreError:
        raise trouble from None


Seated = Annotated[tuple[int, str], Depends(_seat)]
router = APIRouter(prefix="/api/seats/{token}", tags=["player"], responses=REFUSALS)


@router.get("")
async def seat_view(seated: Seated, hall: InHall, after: After = None, wait: Wait = 0) -> SeatView:
    """The duel as this seat may see it."""
    return await hall.view(*seated, after, wait)


@router.post("/answers")
async def seat_answer(seated: Seated, answer: Answer, hall: InHall) -> SeatView:
    """Give this seat's choice, guess or dice."""
    return await hall.act(seated[0], lambda live: live.answer(seated[1], answer))
