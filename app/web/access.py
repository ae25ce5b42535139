"""Who may reach the server, and as whom."""

import ipaddress
import re
import secrets
import socket
from dataclasses import dataclass, field

import psutil

from ...rules.errors import InputError, shown

LOOPBACK = frozenset({"localhost", "127.0.0.1", "[::1]"})
GM = "gm"
_HOST = re.compile(r"(?P<name>[a-z0-9_.-]+|\[[0-9a-f:.]+\])(:(?P<port>[0-9]{1,5}))?")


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


def _name_of(host: str) -> str | None:
    """Without its port. None if it is anything more than a host."""
    found = _HOST.fullmatch(host.lower())
    return found["name"] if found and host.isascii() and 0 < int(found["port"] or 80) < 2**16 else None


def read_public_url(url: str) -> str:
    """As an origin: scheme and host, with no default port and no slash."""
    scheme, _, host = url.strip().rstrip("/").lower().partition("://")
    if scheme not in ("http", "https") or _name_of(host) is None:
        mend = "Give a scheme and a host with no path, as in https://duel.example.org"
        raise InputError(f"--public-url: {shown(url)} will not do. {mend}")
    return f"{scheme}://{host.removesuffix(':443' if scheme == 'https' else ':80')}"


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
        public = _name_of(self.public_url.partition("://")[2]) if self.public_url else None
        return self._is_direct(host) or (public is not None and _name_of(host) == public)

    def knows_origin(self, origin: str, host: str) -> bool:
        is_own = self._is_direct(host) and origin.lower() == f"http://{host.lower()}"
        return is_own or origin.lower() == self.public_url

    def _is_direct(self, host: str) -> bool:
        return _name_of(host) in {*LOOPBACK, *(self.lan or ()), *self.names}
