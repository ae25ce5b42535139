"""Running the application under Uvicorn until Ctrl-C."""

import asyncio
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from .sweeping import Sweeper, make_collections_rare

# Uvicorn ticks ten times a second.
_TICKS_BETWEEN_LOOKS = 10


class Server(uvicorn.Server):
    """Uvicorn, set up for the table.

    Args:
        app: What `create_app` gives.
        on_ready: It is called once the server answers requests.
    """

    def __init__(self, app: FastAPI, on_ready: Callable[[], object]) -> None:
        # There is no access log, because it would hold the seats' tokens.
        config = uvicorn.Config(
            app,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._hall, self._on_ready = app.state.hall, on_ready
        self._sweeper = Sweeper()

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        """Serve on `sockets` until told to stop, with the selector event loop on every system."""
        # Windows' default loop closes the listener for good if one phone hangs up while it is being
        # accepted: https://github.com/python/cpython/issues/93821
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self.serve(sockets))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """Begin to serve, and call `on_ready`."""
        await super().startup(sockets)
        self._on_ready()

    async def on_tick(self, counter: int) -> bool:
        """Collect garbage if the server is quiet, and tell whether it should stop."""
        if counter % _TICKS_BETWEEN_LOOKS == 0:
            self._sweeper.look(self.server_state.total_requests)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Answer the long polls, which would otherwise be cut off with an error, and then stop."""
        self._hall.close()
        await super().shutdown(sockets)


def run(app: FastAPI, listener: socket.socket, on_ready: Callable[[], object]) -> None:
    """Serve `app` on `listener` until Ctrl-C, calling `on_ready` once it answers requests."""
    # A move takes the interpreter's lock many times. Behind a solve, each would by default wait for 5 ms.
    sys.setswitchinterval(0.001)
    make_collections_rare()
    with suppress(KeyboardInterrupt):
        Server(app, on_ready).run([listener])
