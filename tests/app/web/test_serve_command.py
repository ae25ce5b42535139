"""`touche serve` as a process, on loopback, and the benchmark that loads it."""

import json
import re
import socket

import httpx
import psutil
import pytest
from commands import TOUCHE, output
from ctrl_c import press_ctrl_c, started
from web_cases import SMALL, answer, ask, in_process, seat, start

from touche.app.web.warming import warm_up
from touche.experiments.benchmarks.web import Told, lost_events
from touche.rules.errors import InputError


@pytest.mark.slow
def test_it_binds_to_loopback_and_ctrl_c_ends_it_cleanly():
    warm_up()  # or the server would say that it is compiling
    command = [*TOUCHE, "serve", "--port", "0", "--no-browser"]
    with started(*command, text=True) as server:
        try:
            url, port = re.search(r"(http://127.0.0.1:(\d+))/$", server.stdout.readline()).groups()
            process = psutil.Process(server.pid)
            sockets = [each for p in (process, *process.children()) for each in p.net_connections()]
            assert [each.laddr for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", int(port))]
            with (
                httpx.Client(base_url=url, trust_env=False, timeout=120) as client,
                socket.create_connection(("127.0.0.1", int(port))) as poll,
            ):
                view = ask(client, "/api/duels", SMALL | {"key": "k"})
                path = f"{seat(view)}?after={view['version']}&wait=25"
                poll.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
                ask(client, seat(view))
                press_ctrl_c(server)
                assert poll.recv(12) == b"HTTP/1.1 200"
            assert (server.communicate(timeout=60)[1], server.returncode) == ("", 0)
        finally:
            server.kill()


def test_with_a_public_url_it_stays_on_loopback_and_prints_the_token(monkeypatch):
    seen = {}

    def run(app, listener, on_ready):
        seen.update(address=listener.getsockname()[0], token=app.state.gm_token)
        on_ready()
        app.state.hall.close()

    monkeypatch.setattr("touche.app.web.running.run", run)
    text = output("serve", "--port", 0, "--no-browser", "--public-url", "https://duel.example.org/")
    assert seen["address"] == "127.0.0.1"
    assert f"/?token={seen['token']}\n" in text and "start with https://duel.example.org\n" in text


def test_a_busy_port_and_a_bad_url_are_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=rf"--port: cannot listen on {port} \(.+\). Is it running"):
            output("serve", "--port", port, "--no-browser")
        with pytest.raises(InputError, match=r"--public-url: 'duel.example.org' will not do"):
            output("serve", "--port", port, "--no-browser", "--public-url", "duel.example.org")


@pytest.mark.slow
def test_the_load_benchmark_runs():
    rows = json.loads(output("benchmark", "web", "--quick", "--repeats", 1, "--json"))["rows"]
    assert [row["target"] for row in rows] == [0.95, 1, 1, None, None, 1]
    assert [(row["ratio"], row["rate"] > 0) for row in rows if row["unit"] == "events/s"] == [(1, True)] * 2


def test_the_load_benchmark_would_notice_a_lost_event():
    with in_process() as client:
        view = start(client, variant="flurry")
        sent, path = answer(view, "strike"), client.app.state.hall.service.store.path
        before, after = view["version"], ask(client, f"{seat(view)}/answers", sent)["version"]
        assert lost_events(path, Told(1, [(before, sent)], [after, after])) == 0
        assert lost_events(path, Told(1, [(before, sent | {"text": "deflect"})], [after, after])) == 1
        assert lost_events(path, Told(1, [], [after + 2, after + 2])) == 2
        assert lost_events(path, Told(1, [], [after, before])) == after - before
