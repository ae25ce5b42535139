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
    """A secret that cannot be guessed, and that is safe in a URL."""
    return secrets.token_urlsafe(18)


def _name_of(host: str) -> str | None:
    """The name in "name" or "name:port", in lower case. None if the text is anything else."""
    found = _HOST.fullmatch(host.lower())
    if not found or not host.isascii():
        return None
    has_valid_port = found["port"] is None or 0 < int(found["port"]) < 2**16
    return found["name"] if has_valid_port else None


def read_public_url(url: str) -> str:
    """The text of --public-url as a browser writes an origin: with no default port, and no slash.

    Raises:
        InputError: It is not just http or https and a host.
    """
    scheme, _, host = url.strip().rstrip("/").lower().partition("://")
    if scheme not in ("http", "https") or _name_of(host) is None:
        mend = "Give a scheme and a host with no path, as in https://duel.example.org"
        raise InputError(f"--public-url: {shown(url)} will not do. {mend}")
    default_port = ":443" if scheme == "https" else ":80"
    return f"{scheme}://{host.removesuffix(default_port)}"


@dataclass(frozen=True)
class Access:
    """The addresses at which the server can be reached.

    Attributes:
        port: The port that it listens on.
        lan: Its addresses on the table's network, the preferred one first. None while bound to loopback.
        public_url: The origin of a tunnel or proxy to it, if there is one.
        names: Other names of this computer on the table's network.
        adapters: The name of the network adapter that has each address in `lan`.
    """

    port: int
    lan: tuple[str, ...] | None = None
    public_url: str | None = None
    names: tuple[str, ...] = ()
    adapters: Mapping[str, str] = field(default_factory=dict, compare=False)

    @property
    def is_open(self) -> bool:
        """Whether anyone but this computer's user may reach it."""
        return self.lan is not None or self.public_url is not None

    @property
    def local_url(self) -> str:
        """The server's URL on this computer."""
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
        """Whether a Host header names this server. Refusing any other name prevents DNS rebinding."""
        public = _name_of(self.public_url.partition("://")[2]) if self.public_url else None
        return self._is_direct(host) or (public is not None and _name_of(host) == public)

    def knows_origin(self, origin: str, host: str) -> bool:
        """Whether a request with these Origin and Host headers comes from the server's own page."""
        is_own = self._is_direct(host) and origin.lower() == f"http://{host.lower()}"
        return is_own or origin.lower() == self.public_url

    def _is_direct(self, host: str) -> bool:
        return _name_of(host) in {*LOOPBACK, *(self.lan or ()), *self.names}
