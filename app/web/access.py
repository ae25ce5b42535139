"""Who may reach the server, and as whom."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...rules.errors import InputError, shown

LOOPBACK = frozenset({"localhost", "127.0.0.1", "[::1]"})
GM = "gm"
_HOST = re.compile(r"(?P<name>[a-z0-9_.-]+|\[[0-9a-f:.]+\])(:(?P<port>[0-9]{1,5}))?")


def new_token() -> str:
    return secrets.token_urlsafe(18)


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
    """The addresses on the table's network, the preferred one first; None while bound to loopback."""
    public_url: str | None = None
    names: tuple[str, ...] = field(default=())
    """Other names of this computer on that network."""
    adapters: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The name of the network adapter that has each address in `lan`."""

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
        return self.public_url or (self.url_at(self.lan[0]) if self.lan else self.local_url)

    @property
    def link_addresses(self) -> dict[str, str]:
        """The addresses that players' links may use, with their adapters. A public URL leaves no choice."""
        if self.public_url or not self.lan:
            return {}
        return {address: self.adapters.get(address, "network") for address in self.lan}

    def url_at(self, address: str) -> str:
        """The server's URL at one of this computer's addresses."""
        return f"http://{address}:{self.port}"

    def knows_host(self, host: str) -> bool:
        """A name that an attacker has pointed at this computer is not one of these."""
        public = _name_of(self.public_url.partition("://")[2]) if self.public_url else None
        return self._is_direct(host) or (public is not None and _name_of(host) == public)

    def knows_origin(self, origin: str, host: str) -> bool:
        is_own = self._is_direct(host) and origin.lower() == f"http://{host.lower()}"
        return is_own or origin.lower() == self.public_url

    def _is_direct(self, host: str) -> bool:
        return _name_of(host) in {*LOOPBACK, *(self.lan or ()), *self.names}
