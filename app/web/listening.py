"""The socket that the server listens on, which behaves alike on Linux, macOS and Windows."""

import socket
import sys
from typing import Any

from ...rules.errors import InputError

_LOOPBACK, _EVERY_NETWORK = "127.0.0.1", ""
# On Windows, select() fails with more than 512 sockets, and that would end the event loop.
_MOST_WINDOWS_CONNECTIONS = 500


class _LimitedListener(socket.socket):
    """A listener that hangs up on a new connection while too many are open. A page then tries again."""

    def __init__(self, listener: socket.socket, most_connections: int) -> None:
        super().__init__(listener.family, listener.type, listener.proto, listener.detach())
        self._most_connections = most_connections
        self._connections: list[socket.socket] = []

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        self._connections = [each for each in self._connections if each.fileno() != -1]
        if len(self._connections) >= self._most_connections:
            connection.close()
            raise ConnectionAbortedError  # The event loop passes over this error quietly.
        self._connections.append(connection)
        return connection, address


def listen(port: int, *, lan: bool) -> socket.socket:
    """Listen on `port`, or with 0 on any free one: on every network if `lan`, and otherwise on loopback.

    Raises InputError if the port is taken or forbidden.
    """
    host, other_host = (_EVERY_NETWORK, _LOOPBACK) if lan else (_LOOPBACK, _EVERY_NETWORK)
    try:
        # macOS and Windows let one server have a port on loopback while another has it on every network.
        # The game master and the phones would then reach different servers.
        if port and sys.platform != "linux":
            _require_free(other_host, port)
        listener = socket.create_server((host, port), backlog=512)
    except OSError as error:
        cause = str(error.strerror or error).partition(" (while")[0]
        raise InputError(
            f"--port: cannot listen on {port} ({cause}). Is it running already? Or try another."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "win32":
        return _LimitedListener(listener, _MOST_WINDOWS_CONNECTIONS)
    return listener


def _require_free(host: str, port: int) -> None:
    """Raise OSError if a server has just this address. The trial never listens, so nobody can connect."""
    with socket.socket() as trial:
        # A server that has just stopped must not count. On Windows this option would share a live port.
        if sys.platform != "win32":
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        trial.bind((host, port))
