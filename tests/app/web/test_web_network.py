"""Listening, addresses and file types as other systems have them. Adapters and foreign sockets are mocks."""

import asyncio
import errno
import mimetypes
import re
import socket
from types import SimpleNamespace

import psutil
import pytest
import segno
from commands import output
from web_cases import LOCAL, PUBLIC, TWO_NETWORKS, as_gm, duel, in_process, on_loopback, refusal, start, token

from touche.app.web import listening
from touche.app.web.addresses import lan_addresses
from touche.app.web.server import STATIC
from touche.rules.errors import InputError


def adapter(address, hardware="3c:22:fb:00:00:01", netmask="255.255.255.0", peer=None):
    return [
        SimpleNamespace(family=psutil.AF_LINK, address=hardware, netmask=None, ptp=None),
        SimpleNamespace(family=socket.AF_INET6, address="2001:db8::1", netmask=None, ptp=None),
        SimpleNamespace(family=socket.AF_INET, address=address, netmask=netmask, ptp=peer),
    ]


def plug_in(monkeypatch, adapters, down=()):
    stats = {name: SimpleNamespace(isup=name not in down) for name in adapters}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("vEthernet (WSL)", adapter("192.168.0.1")),
        ("VMware Network Adapter VMnet8", adapter("192.168.0.1")),
        ("Ethernet 2", adapter("192.168.0.1", "0A-00-27-00-00-0C")),
        ("Ethernet 3", adapter("192.168.56.1")),
        ("Office", adapter("10.0.0.2", netmask="255.255.255.255")),
        ("Office", adapter("10.0.0.2", peer="10.0.0.1")),
        ("bridge100", adapter("192.168.64.1")),
        ("utun4", adapter("10.8.0.2")),
        ("docker0", adapter("172.17.0.1")),
        ("virbr0", adapter("192.168.122.1")),
    ],
)
def test_a_virtual_adapter_is_offered_after_the_real_one(monkeypatch, name, entries):
    plug_in(monkeypatch, {name: entries, "en0": adapter("172.20.10.2")})
    assert list(lan_addresses().items()) == [("172.20.10.2", "en0"), (entries[-1].address, name)]


def test_wi_fi_comes_first_and_what_no_phone_can_reach_is_left_out(monkeypatch):
    adapters = {
        "lo": adapter("127.0.0.1"),
        "Ethernet": adapter("10.0.0.5"),
        "Dock": adapter("192.168.1.5"),
        "Unplugged": adapter("192.168.1.6"),
        "Bluetooth": adapter("169.254.3.4"),
        "Wi-Fi": adapter("10.1.0.5"),
    }
    plug_in(monkeypatch, adapters, down=["Unplugged"])
    assert list(lan_addresses().values()) == ["Wi-Fi", "Dock", "Ethernet"]


@pytest.fixture
def served(monkeypatch):
    """Each `touche serve` notes its access here and returns, with no socket opened."""
    seen = SimpleNamespace()

    class Listener(SimpleNamespace):
        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

    def listen(port, *, lan):
        seen.lan = lan
        return Listener(getsockname=lambda: ("", port))

    def run(app, listener, on_ready):
        seen.access = app.state.hall.access
        on_ready()
        app.state.hall.close()

    plug_in(monkeypatch, {"vboxnet0": adapter("198.51.100.1"), "wlan0": adapter("192.0.2.7")})
    monkeypatch.setattr(listening, "listen", listen)
    monkeypatch.setattr("touche.app.web.running.run", run)
    return seen


def test_the_terminal_lists_the_other_addresses_and_takes_one(served):
    text = output("serve", "--lan", "--no-browser")
    assert "start with http://192.0.2.7:8642\nThat is on wlan0." in text
    assert "\n  --address 198.51.100.1 (vboxnet0)\n" in text

    text = output("serve", "--address", "198.51.100.1", "--no-browser")
    assert "start with http://198.51.100.1:8642\n" in text and "--address 192.0.2.7 (wlan0)" in text
    assert served.lan and served.access.knows_host("192.0.2.7:8642")

    assert "--address" not in output("serve", "--no-browser")
    assert not served.lan


def test_a_wrong_address_is_explained(served):
    with pytest.raises(InputError, match=r"'192.0.2.8' is not this computer's. .* 192.0.2.7 \(wlan0\), 198"):
        output("serve", "--address", "192.0.2.8", "--no-browser")
    with pytest.raises(InputError, match="Give only one of the two"):
        output("serve", "--address", "192.0.2.7", "--public-url", PUBLIC.public_url, "--no-browser")


def test_a_qr_code_holds_the_address_that_was_picked(monkeypatch):
    encoded, usual = [], segno.make_qr
    monkeypatch.setattr(
        segno, "make_qr", lambda link, **options: encoded.append(link) or usual(link, **options)
    )
    with in_process(TWO_NETWORKS) as client:
        view = start(client, opponent="person")
        assert view["addresses"] == [
            {"address": "192.0.2.7", "adapter": "Wi-Fi"},
            {"address": "198.51.100.1", "adapter": "Ethernet"},
        ]
        path = f"{duel(view)}/qr/a"
        for query in ("", "?address=198.51.100.1"):
            assert client.get(path + query, headers=as_gm(client)).is_success
        assert "cannot use" in refusal(client.get(f"{path}?address=192.0.2.8", headers=as_gm(client)), 404)
    assert encoded == [f"http://{host}:8642/play/{token(view)}" for host in TWO_NETWORKS.lan]
    assert LOCAL.link_addresses == PUBLIC.link_addresses == {}


@pytest.mark.parametrize("platform", ["darwin", "win32"])
@pytest.mark.parametrize("first_host", ["", "127.0.0.1"])
@pytest.mark.parametrize("lan", [False, True])
def test_a_second_server_is_refused_where_only_the_same_address_clashes(
    monkeypatch, platform, first_host, lan
):
    class Socket:
        is_sharing = False

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def setsockopt(self, level, option, value):
            self.is_sharing |= platform == "win32" and option == socket.SO_REUSEADDR

        def bind(self, address):
            if address == (first_host, 8642) and not self.is_sharing:
                raise OSError(errno.EADDRINUSE, "Address already in use")
            return self

    mock = vars(socket) | {"socket": Socket, "create_server": lambda address, **_: Socket().bind(address)}
    monkeypatch.setattr(listening, "socket", SimpleNamespace(**mock))
    monkeypatch.setattr(listening, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(listening, "_LimitedListener", lambda listener, _: listener)
    with pytest.raises(InputError, match=r"cannot listen on 8642 \(Address already in use\)"):
        listening.listen(8642, lan=lan)
    assert isinstance(listening.listen(8643, lan=lan), Socket)


def test_on_windows_no_more_connections_are_kept_than_its_loop_can_watch(monkeypatch):
    monkeypatch.setattr(listening, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(listening, "_MOST_WINDOWS_CONNECTIONS", 1)
    with listening.listen(0, lan=False) as listener:
        address = listener.getsockname()
        with (
            socket.create_connection(address),
            listener.accept()[0],
            socket.create_connection(address) as extra,
        ):
            with pytest.raises(ConnectionAbortedError):
                listener.accept()
            assert extra.recv(1) == b""
        with socket.create_connection(address) as later, listener.accept()[0] as accepted:
            assert accepted.getpeername() == later.getsockname()


def test_the_server_outlives_a_failed_accept_whatever_loop_uvicorn_would_choose(monkeypatch):
    failures, usual = [ConnectionResetError()], socket.socket.accept

    def accept(listener):
        if failures:
            raise failures.pop()
        return usual(listener)

    class DefaultLoop(asyncio.SelectorEventLoop):
        """It stands for the Proactor loop, which only Windows has."""

    monkeypatch.setattr("uvicorn.Config.get_loop_factory", lambda _: DefaultLoop, raising=False)
    with on_loopback() as client:

        @client.app.get("/loop")
        async def is_selector_loop():
            return type(asyncio.get_running_loop()) is asyncio.SelectorEventLoop

        monkeypatch.setattr(socket.socket, "accept", accept)
        assert client.get("/loop").json() is True
    assert failures == []


def test_every_file_has_its_type_whatever_the_registry_says(monkeypatch):
    right = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml", "png": "image/png"}
    mimetypes.init()
    for suffix in (*right, "html"):
        monkeypatch.setitem(mimetypes.types_map, f".{suffix}", "text/plain")
    assert mimetypes.guess_type("icon.svg")[0] == "text/plain"
    files = [file for file in STATIC.rglob("*.*") if file.suffix != ".html"]
    with in_process() as client:
        paths = [f"/static/{file.relative_to(STATIC).as_posix()}" for file in files]
        paths += re.findall(r'(?:src|href)="([^"]+)', client.get("/docs").text)
        wanted = {path: right[path.rpartition(".")[2]] for path in paths}
        wanted |= {"/": "text/html", "/play/x": "text/html"}
        assert {path: client.get(path).headers["content-type"].split(";")[0] for path in wanted} == wanted
