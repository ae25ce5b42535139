"""How the game master is known: by a token, which comes in a header or in a cookie."""

import secrets

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from .routing import hall_of


def cookie_name(request: Request) -> str:
    """The game master's cookie. It names the port, since a browser shares cookies among a host's ports."""
    return f"touche-gm-{hall_of(request).access.port}"


def is_gm_token(request: Request, token: str | None) -> bool:
    """Whether `token` is the game master's. The time taken does not tell how nearly it matches."""
    if token is None:
        return False
    return secrets.compare_digest(token.encode(errors="replace"), request.app.state.gm_token.encode())


class _GmBearer(HTTPBearer):
    """Refuses with 401 anyone who is not the game master.

    While only this computer can reach the server, no token is needed, but a wrong bearer token is refused.
    """

    async def __call__(self, request: Request) -> HTTPAuthorizationCredentials | None:
        bearer = await super().__call__(request)
        token = bearer.credentials if bearer else request.cookies.get(cookie_name(request))
        if not is_gm_token(request, token) and (hall_of(request).access.is_open or bearer):
            mend = "Open the link that Touché showed when it started."
            raise HTTPException(401, f"This is the game master's. {mend}", {"WWW-Authenticate": "Bearer"})
        return bearer


GM_ONLY = Depends(_GmBearer(scheme_name="HTTPBearer", auto_error=False))
