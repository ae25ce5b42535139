"""What every request must pass before any route sees it."""

import logging

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .access import Access

MAX_BODY = 256 * 1024
_TOO_LARGE = f"The request is over {MAX_BODY // 1024} KB, which is the limit. Paste less of the text."
_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
    # By this a page tells the server's own refusals from those of a tunnel that has lost the server.
    "x-touche": "1",
}
CARD_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class Guard:
    """ASGI middleware that refuses foreign and oversized requests, and adds the security headers.

    It also logs any unexpected error, and answers it with a 500 that tells the caller nothing.

    Args:
        app: The application to guard.
        access: The hosts and origins that are the server's own.
    """

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        has_begun = False

        async def send_guarded(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                headers = MutableHeaders(scope=message)
                extra = {"content-security-policy": _DOCS_POLICY} if scope["path"] == "/docs" else {}
                for name, value in (_HEADERS | extra).items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope, Headers(scope=scope))
        body = b"" if refusal else await _body(receive)
        if refusal is None and len(body) > MAX_BODY:
            refusal = 413, _TOO_LARGE
        if refusal:
            # The connection is left open, or a client that is still sending would never read the refusal.
            status, text = refusal
            await JSONResponse({"error": text}, status)(scope, receive, send_guarded)
            return

        # The body has been read to measure it, so the application is given it from here.
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        try:
            await self._app(scope, replay, send_guarded)
        except Exception:
            # The address is left out, as it may hold a seat's token.
            logging.getLogger(__name__).exception("A request failed unexpectedly. Every duel is saved.")
            if not has_begun:
                text = "Something went wrong. The game master's terminal says what."
                await JSONResponse({"error": text}, 500)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        """The status and the message with which these headers are refused, or None if they pass."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._access.knows_host(host):
            return 403, "This server does not answer to that host name. Start it with --lan or --public-url."
        # A tunnel that rewrites Host would otherwise make everyone the game master.
        if not self._access.is_open and any(name in headers for name in _PROXY_HEADERS):
            return 403, "This request came through a proxy. Start the server with --public-url."
        is_foreign = origin is not None and not self._access.knows_origin(origin, host)
        # Another site's page can send a GET with no Origin. It may link to a page, but not call the API.
        is_cross_site = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or (is_cross_site and scope["path"].startswith("/api/")):
            return 403, "Requests from another site are refused. Use this server's own page."
        return None


async def _body(receive: Receive) -> bytes:
    """The request's body, or enough of it to show that it is over the limit."""
    body = bytearray()
    while len(body) <= MAX_BODY:
        message = await receive()
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return bytes(body)
