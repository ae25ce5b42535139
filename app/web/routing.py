"""What the routes of all seats share."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request

from .hall import LONGEST_WAIT, Hall
from .replies import Problem, Unfinished


def hall_of(request: Request) -> Hall:
    """The server's hall. The routes that every move takes call this, since a dependency costs far more."""
    return request.app.state.hall


async def _hall(request: Request) -> Hall:
    # FastAPI would call a plain function in another thread.
    return hall_of(request)


InHall = Annotated[Hall, Depends(_hall)]
After = Annotated[int | None, Query(ge=0, description="The version that the caller has.")]
Wait = Annotated[int, Query(ge=0, le=LONGEST_WAIT, description="How many seconds to wait for another.")]

_MEANINGS = {
    400: "The body cannot be read.",
    401: "It needs the game master's token.",
    403: "The Host or Origin is foreign.",
    404: "There is no such duel or seat.",
    409: "The duel has gone on, or the name is taken.",
    413: "The body is too large.",
    422: "Wrong input.",
    429: "Too many solves at once.",
    503: "The database cannot be read or written.",
}
REFUSALS: dict[int | str, dict[str, Any]] = {
    202: {
        "content": {"application/json": {"schema": Unfinished.model_json_schema()}},
        "description": "Unfinished.",
    },
    **{
        status: {
            "content": {"application/json": {"schema": Problem.model_json_schema()}},
            "description": meaning,
        }
        for status, meaning in _MEANINGS.items()
    },
}
