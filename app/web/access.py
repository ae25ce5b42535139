"""Who may reach the server, and as whom."""

import ipaddress
import secrets
import socket
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import psutil

from ...rules.errors import InputError, shown

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
GM = "gm"


def new_token() -> str:
    return secrets.token_urlsafe(18)


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses on its networks, the likeliest for a table's Wi-Fi first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        ipaddress.ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return sorted(
        usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10."))
    )


def read_public_url(url: str) -> str:
    """As an origin: scheme and host, with no default port and no slash."""
    try:
        parts = urlsplit(url.strip().lower())
        is_plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        parts, is_plain = urlsplit(""), False
    if (
        not is_plain
        or parts.path.strip("/")
        or parts.query
        or parts.fragment
        or parts.username
        or not url.isascii()
    ):
        raise InputError(
            f"--public-url: {shown(url)} will not do. Give a whole host, as in https://duel.example.org"
        )
    return f"{parts.scheme}://{parts.netloc.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


@dataclass(frozen=True)
class Access:
    port: int
    lan: tuple[str, ...] | None = None
    """The addresses on the table's network; None while the server is bound to loopback."""
    public_url: str | None = None
    names: tuple[str, ...] = field(default=())
    """Other names of this computer on that network."""

    @property
    def is_open(self) -> bool:
        """Whether anyone but this computer's user may reach it."""
        return self.lan is not None or self.public_url is not None

    @property
    def local_url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def table_url(self) -> str:
        """What players' links start with."""
        return self.public_url or (f"http://{self.lan[0]}:{self.port}" if self.lan else self.local_url)

    def knows_host(self, host: str) -> bool:
        """A name that an attacker has pointed at this computer is not one of these."""
        try:
            parts = urlsplit(f"//{host}")
            _ = parts.port
        except ValueError:
            return False
        known = {*LOOPBACK, *(self.lan or ()), *self.names, urlsplit(self.public_url or "").hostname} - {None}
        return parts.netloc == host and parts.username is None and parts.hostname in known

    def knows_origin(self, origin: str, host: str) -> bool:
        return origin.lower() in (f"http://{host.lower()}", self.public_url)
