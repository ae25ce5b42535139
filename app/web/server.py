"""The application: its pages, its routes, and how each refusal is told."""

import asyncio
import mimetypes
import re
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import Scope

from ...games.registry import named_game
from ...play.service import DuelService
from ...play.store import ConflictError, MissingError, StoreError
from ...release import RELEASE
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.text import capital
from ...solver.jit import is_compiling
from . import character_routes, gm_routes, preparing, seat_routes
from .access import GM, Access, new_token
from .gm_token import cookie_name, is_gm_token
from .guard import Guard
from .hall import Hall
from .replies import Unfinished
from .warming import start_warming_up
from .wording import for_page, without_terminal
from .work import BusyError, UnfinishedError

STATIC = Path(__file__).parent / "static"
_STATUSES = {MissingError: 404, ConflictError: 409, BusyError: 429, StoreError: 503}
_COOKIE_SECONDS = 365 * 24 * 3600
# Python takes these from the registry on Windows, where any program may have set them wrongly. A browser
# refuses a script, style or picture of the wrong type, so every kind of file that is served is listed.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}


class _Assets(StaticFiles):
    """The scripts, styles and pictures, which need no token."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        # Older versions of Starlette fail on a null character.
        if "\0" in path:
            raise HTTPException(404)
        return await super().get_response(path, scope)

    def file_response(self, full_path: str | PathLike[str], *rest: Any, **options: Any) -> Response:
        """A page comes only by its own route, which may ask for a token."""
        if Path(full_path).suffix.lower() == ".html":
            raise HTTPException(404)
        return super().file_response(full_path, *rest, **options)


def create_app(service: DuelService, access: Access, *, warming: bool = True) -> FastAPI:
    """Build the application. Its `state` has the `hall` of duels in play, and the `gm_token`.

    Args:
        service: Where duels are played and saved.
        access: Who may reach the server.
        warming: Whether to compile the kernels in the background once it starts.
    """

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if warming:
            start_warming_up()
        with service.store.writing_ahead():
            watching = asyncio.create_task(app.state.hall.watch())
            yield
            watching.cancel()
            app.state.hall.close()

    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPIOffline(
        title="Touché",
        version=RELEASE,
        redoc_url=None,
        lifespan=lifespan,
        swagger_ui_parameters={"validatorUrl": None},
        # A trace of a request would hold its address, and so a seat's token.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.hall = Hall(service, access)
    app.state.cards = OrderedDict()
    app.state.gm_token = service.store.token(None, GM, new_token())
    app.add_middleware(Guard, access=access)
    # Routes are tried in order, so those that every move takes come first.
    app.include_router(seat_routes.router)
    app.include_router(gm_routes.router)
    app.include_router(preparing.router)
    app.include_router(character_routes.router)
    app.mount("/static", _Assets(directory=STATIC))
    app.get("/", include_in_schema=False)(_gm_page)
    app.get("/play/{token}", include_in_schema=False)(_player_page)
    for kind in (InputError, UnfinishedError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refused)
    return app


async def _gm_page(request: Request, token: str | None = None) -> Response:
    """The game master's screen. A token in the address moves to a cookie, so that it is not left in view."""
    name = cookie_name(request)
    if token is not None and is_gm_token(request, token):
        response = RedirectResponse("/", 303)
        response.set_cookie(name, token, _COOKIE_SECONDS, httponly=True, samesite="lax")
        return response
    has_token = is_gm_token(request, request.cookies.get(name))
    if request.app.state.hall.access.is_open and not has_token:
        return PlainTextResponse(
            "This is the game master's screen. Open the link that Touché showed when it started.", 401
        )
    return FileResponse(STATIC / "gm.html")


async def _player_page(token: str) -> Response:
    """A player's page. It holds nothing of any duel, so the token is checked only when it asks for one."""
    return FileResponse(STATIC / "player.html")


async def _game_of(request: Request) -> type[Duel] | None:
    """The game that a request is about, so that a refusal can have the labels of that game's forms."""
    with suppress(ValueError, RecursionError, AttributeError, InputError):
        variant = (await request.json()).get("variant")
        return await run_in_threadpool(named_game, variant) if isinstance(variant, str) else None
    return None


async def _refused(request: Request, error: Exception) -> Response:
    """Turn an error that is expected into its status and a JSON body."""
    if isinstance(error, UnfinishedError):
        unfinished = Unfinished(progress=error.progress, compiling=is_compiling())
        return JSONResponse(unfinished.model_dump(exclude_defaults=True), 202, {"retry-after": "0"})
    if isinstance(error, HTTPException):
        headers = _allowed(request) if error.status_code == 405 else None
        return JSONResponse({"error": str(error.detail)}, error.status_code, headers or error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        # A location begins with the part of the request, such as "body", and goes on to the field.
        field = ".".join(map(str, first["loc"][1:]))[:100]
        text = f"{field or 'the request'}: {first['msg']}."
    else:
        text = str(error)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
    # The message may quote a lone surrogate from the request, which UTF-8 cannot hold.
    text = text.encode(errors="replace").decode()
    game = await _game_of(request)
    return JSONResponse({"error": without_terminal(text), "message": capital(for_page(text, game))}, status)


def _allowed(request: Request) -> dict[str, str] | None:
    """The Allow header for a 405. Starlette's own names only the first of an address's methods."""
    for path, methods in request.app.openapi()["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), request.scope["path"]):
            return {"allow": ", ".join(methods).upper()}
    return None
