"""What every request must pass before any route sees it."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .access import Access

MAX_BODY = 256 * 1024
_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
CARD_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                extra = {"content-security-policy": _DOCS_POLICY} if scope["path"] == "/docs" else {}
                for name, value in (_HEADERS | extra).items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope, Headers(scope=scope))
        body = b"" if refusal else await _body(receive)
        if refusal is None and len(body) > MAX_BODY:
            refusal = (
                413,
                f"The request is over {MAX_BODY // 1024} KB, which is the limit. Paste less of the text.",
            )
        if refusal:
            await JSONResponse({"error": refusal[1]}, refusal[0], {"connection": "close"})(
                scope, receive, send_guarded
            )
            return
        waiting: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return waiting.pop() if waiting else await receive()

        await self._app(scope, replay, send_guarded)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._access.knows_host(host):
            return 403, "This server does not answer to that host name. Start it with --lan or --public-url."
        is_foreign = origin is not None and not self._access.knows_origin(origin, host)
        # Another site's page can send a GET with no Origin. It may link to a page, but not call the API.
        is_called_from_afar = headers.get("sec-fetch-site") in ("cross-site", "same-site") and scope[
            "path"
        ].startswith("/api/")
        if is_foreign or is_called_from_afar:
            return 403, "Requests from another site are refused. Use this server's own page."
        return None


async def _body(receive: Receive) -> bytes:
    """It stops reading just past the limit."""
    body = bytearray()
    while len(body) <= MAX_BODY:
        message = await receive()
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return bytes(body)
