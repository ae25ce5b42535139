"""A server for tests, in this process or on loopback, and the ways of using one."""

import socket
import threading
from contextlib import contextmanager
from uuid import uuid4

import httpx
from starlette.testclient import TestClient

from touche.app.web.access import Access
from touche.app.web.running import Server
from touche.app.web.server import create_app
from touche.play.service import open_service

LOCAL = Access(8642)
# Addresses kept for documentation. They are only ever sent as headers, to a server in this process.
LAN = Access(8642, ("192.0.2.7",), names=("table.example",))
_ADAPTERS = {"192.0.2.7": "Wi-Fi", "198.51.100.1": "Ethernet"}
TWO_NETWORKS = Access(8642, tuple(_ADAPTERS), adapters=_ADAPTERS)
PUBLIC = Access(8642, public_url="https://duel.example.org")
SHEET = {"name": "Ann", "hp": 5, "ac": 12, "bth": 3, "damage": "1d4"}
SMALL = {"a": SHEET, "b": SHEET | {"name": "Bo"}}


@contextmanager
def in_process(access=LOCAL):
    # A test compiles only what it needs, and no work in the background meets its patches.
    with (
        open_service() as table,
        TestClient(create_app(table, access, warming=False), access.local_url) as client,
    ):
        yield client


@contextmanager
def on_loopback(is_open=False):
    """Gives a client, with the application as its `app`."""
    with open_service() as table, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        access = Access(listener.getsockname()[1], TWO_NETWORKS.lan if is_open else None, adapters=_ADAPTERS)
        app, ready = create_app(table, access, warming=False), threading.Event()
        server = Server(app, ready.set)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            assert ready.wait(60)
            with httpx.Client(base_url=access.local_url, trust_env=False, timeout=120) as client:
                client.app = app
                yield client
        finally:
            server.should_exit = True
            thread.join()


def as_gm(client):
    return {"authorization": f"Bearer {client.app.state.gm_token}"}


def send(client, path, body=None, **options):
    """Again and again while the work is unfinished."""
    while True:
        response = client.request("GET" if body is None else "POST", path, json=body, **options)
        if response.status_code != 202:
            return response


def ask(client, path, body=None, **options):
    response = send(client, path, body, **options)
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response, status):
    assert response.status_code == status, response.text
    return response.json()["error"]


def start(client, **asked):
    return ask(client, "/api/duels", SMALL | {"key": uuid4().hex} | asked, headers=as_gm(client))


def token(view, side="a"):
    return view["links"][side].rpartition("/")[2]


def seat(view, side="a"):
    return f"/api/seats/{token(view, side)}"


def duel(view):
    return f"/api/duels/{view['number']}"


def answer(view, text, side="a"):
    return {"turn": next(need["turn"] for need in view["needs"] if need["side"] == side), "text": text}


def order(client, view, kind, **more):
    return ask(client, f"{duel(view)}/orders", {"version": view["version"], "kind": kind, **more})


def events(client, view):
    return client.app.state.hall.service.store.read(view["number"]).events
