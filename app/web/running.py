"""Running the application under Uvicorn until Ctrl-C."""

import asyncio
import gc
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI, on_ready: Callable[[], object]) -> None:
        # No access log, which would hold the seats' tokens.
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

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        """Serve on `sockets` until told to stop, with the selector event loop on every system."""
        # Windows' default loop closes the listener for good if one phone hangs up while it is being
        # accepted: https://github.com/python/cpython/issues/93821
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self.serve(sockets))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._hall.close()  # or the long polls would be cut off with an error
        await super().shutdown(sockets)


def run(app: FastAPI, listener: socket.socket, on_ready: Callable[[], object]) -> None:
    # A move needs the interpreter many times, and would wait 5 ms for each behind a solve.
    sys.setswitchinterval(0.001)
    gc.freeze()  # a collection that walks every imported module stalls all duels
    with suppress(KeyboardInterrupt):
        Server(app, on_ready).run([listener])
