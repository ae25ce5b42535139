"""Who may reach the server, and what a request may say."""

import logging
import re
import sqlite3

import pytest
from commands import ROOT
from web_cases import (
    LAN,
    LOCAL,
    PUBLIC,
    SHEET,
    SMALL,
    answer,
    as_gm,
    ask,
    duel,
    events,
    in_process,
    on_loopback,
    refusal,
    seat,
    send,
    start,
    token,
)

from touche.app.web import guard
from touche.app.web.access import read_public_url
from touche.play.npc import Npc, npc_record
from touche.rules.errors import InputError
from touche.sheets.loading import load_duel


@pytest.fixture
def client():
    with in_process() as client:
        yield client


def gm_routes(client, number):
    for path, methods in client.app.openapi()["paths"].items():
        if not path.startswith("/api/seats/"):
            yield from ((method, path.format(number=number, seat="a", name="x")) for method in methods)


@pytest.mark.parametrize("access", [LOCAL, LAN, PUBLIC])
def test_every_route_of_the_game_master_needs_the_token(access):
    with in_process(access) as client:
        view = start(client)
        routes, player = list(gm_routes(client, view["number"])), token(view)
        assert len(routes) >= 15
        wrong = [{"authorization": f"Bearer {player}"}, {"authorization": "Bearer é".encode()}]
        if access.is_open:
            wrong += [{}, {"cookie": f"touche-gm-8642={player}"}, {"authorization": "Basic eA=="}]
        for method, path in routes:
            for headers in wrong:
                response = client.request(method, path, headers=headers, json={})
                assert "game master's" in refusal(response, 401), (method, path)
        for method, path in routes:
            if not path.endswith("card"):
                response = client.request(method, path, headers=as_gm(client), json={"wrong": 1})
                assert response.status_code in (200, 204, 404, 422), (method, path)


def test_what_lies_outside_the_api_holds_nothing_of_the_game_masters():
    with in_process(LAN) as client:
        outside = {route.path for route in client.app.routes if hasattr(route, "path")}
        public = {"/docs", "/docs/oauth2-redirect", "/openapi.json", "/static", "/static-offline-docs"}
        assert outside - set(client.app.openapi()["paths"]) == public | {"/", "/play/{token}"}
        view = start(client)
        for path in ("/", "/?token=", f"/?token={token(view)}", "/?token=é"):
            assert client.get(path).status_code == 401
        for path in ("gm.html", "gm.html/", "%2e%2e/server.py", "..%2fserver.py", "%00"):
            assert client.get(f"/static/{path}").status_code == 404
        assert client.get(f"/play/{token(view)}").text == client.get("/play/other").text


def test_the_game_masters_link_becomes_a_cookie():
    with in_process(LAN) as client:
        response = client.get(f"/?token={client.app.state.gm_token}")
        assert (response.status_code, response.url.query) == (200, b"")
        assert "httponly" in response.history[0].headers["set-cookie"].lower()
        assert ask(client, "/api/duels") == []


def test_each_seat_has_a_token_of_its_own(client):
    views = [start(client, opponent="person", key=key) for key in "xy"]
    tokens = {token(view, side) for view in views for side in "ab"} | {client.app.state.gm_token}
    assert len(tokens) == 5 and min(map(len, tokens)) >= 22
    assert [ask(client, seat(views[0], side))["seat"] for side in "ab"] == ["a", "b"]
    assert list(start(client)["links"]) == ["a"]
    for other in (client.app.state.gm_token, "key 'x'", "x", "é", token(views[0])[:-1]):
        assert "opens no duel" in refusal(client.get(f"/api/seats/{other}"), 404)


def test_a_player_cannot_act_for_another_seat(client):
    view = start(client, opponent="person", variant="flurry")
    before, theirs = events(client, view), answer(view, "strike", "b")
    refusal(client.post(f"{seat(view)}/answers", json=theirs), 409)
    refusal(client.post(f"{seat(view)}/answers", json=answer(view, "strike") | {"side": "b"}), 422)
    refusal(client.post(f"{seat(view)}/orders", json={"version": view["version"], "kind": "undo"}), 404)
    assert events(client, view) == before
    ask(client, f"{seat(view, 'b')}/answers", theirs)
    tries = [client.post(f"{seat(view)}/answers", json=theirs | {"text": t}) for t in ("strike", "deflect")]
    assert refusal(tries[0], 409) == refusal(tries[1], 409)


@pytest.mark.parametrize(
    ("access", "known", "links"),
    [
        (LOCAL, [], "http://127.0.0.1:8642"),
        (LAN, ["192.0.2.7:8642", "Table.example:8642"], "http://192.0.2.7:8642"),
        (PUBLIC, ["duel.example.org"], "https://duel.example.org"),
    ],
)
def test_a_foreign_host_is_refused(access, known, links):
    hosts = ["192.0.2.7:8642", "Table.example:8642", "duel.example.org", "", "192.0.2.8", "localhost:x"]
    hosts += ["localhost.example.com", "x@localhost", "localhost/x", "localhost:99999", "[::1"]
    own = ["localhost:8642", "127.0.0.1:8642", "[::1]:8642"]
    with in_process(access) as client:
        view = start(client)
        assert view["links"]["a"].startswith(f"{links}/play/")
        for host in hosts + own:
            for path in ("/", "/docs", "/api/duels", seat(view)):
                response = client.get(path, headers={"host": host} | as_gm(client))
                assert (response.status_code != 403) == (host in known + own), (host, path)


def test_a_foreign_origin_is_refused():
    with in_process(PUBLIC) as client:
        view = start(client, variant="flurry")
        path, body, before = f"{seat(view)}/answers", answer(view, "strike"), events(client, view)
        for headers in (
            *({"origin": o} for o in ("https://example.com", "null", "http://127.0.0.1:1", "")),
            {"origin": "http://duel.example.org", "host": "duel.example.org"},
            {"sec-fetch-site": "cross-site"},
            {"sec-fetch-site": "same-site"},
        ):
            assert "another site" in refusal(client.post(path, json=body, headers=headers), 403)
        assert events(client, view) == before
        for origin in (PUBLIC.local_url, PUBLIC.public_url):
            ask(client, path, body, headers={"origin": origin, "x-forwarded-for": "192.0.2.9"})
        assert client.get(f"/play/{token(view)}", headers={"sec-fetch-site": "cross-site"}).is_success


def test_an_undeclared_proxy_is_refused(client):
    response = client.get("/api/duels", headers={"x-forwarded-for": "192.0.2.9"})
    assert "--public-url" in refusal(response, 403)


def test_a_public_url_is_an_origin():
    assert read_public_url(" HTTPS://Duel.example.org:443/ ") == "https://duel.example.org"
    assert read_public_url("http://[2001:db8::1]:443") == "http://[2001:db8::1]:443"
    hosts = (
        "",
        "a b",
        ":pw@a.example",
        "a.example/duel",
        "a.example?",
        "a.example:",
        "a.example:0",
        "é.example",
    )
    for url in ("a.example", "ftp://a.example", *(f"https://{host}" for host in hosts)):
        with pytest.raises(InputError, match=r"--public-url: .* as in https://"):
            read_public_url(url)


def test_no_request_names_a_file_or_a_class(client, tmp_path, monkeypatch, touche_home):
    monkeypatch.chdir(tmp_path)
    files = {
        "a": "roster/knight",
        "b": "roster/knight",
        "preset": "presets/mind-game",
        "style": "styles/fencer",
    }
    for key, name in files.items():
        path = ROOT / "sheets" / f"{name}.toml"
        for copy in ("mine", "mine.toml"):
            (tmp_path / copy).write_bytes(path.read_bytes())
        for given in (str(path)[-100:], "mine", "mine.toml", "./mine", f"../{name}", "-", "mine#1"):
            for route, more in (("/api/odds", {}), ("/api/duels", {"key": "k"})):
                assert refusal(send(client, route, SMALL | more | {key: given}), 422).startswith(f"{key}: ")
    for asked in (
        {"opponent": "python:mine:Agent"},
        {"opponent": "table:path=mine"},
        {"style": "fencer,memory=mine"},
        {"skill": "5,memory=mine"},
        {"rules": "mine.toml"},
        {"rules": {"moves": "mine.toml"}},
        {"a": SHEET | {"source": "mine"}},
    ):
        refusal(send(client, "/api/duels", SMALL | {"key": "k"} | asked), 422)
    refusal(client.post("/api/characters", json={"text": str(ROOT / "sheets/roster/knight.toml")}), 422)
    for name in ("../out", "..\\out", "C:out", "nul", "a/b", "."):
        assert "cannot name" in refusal(client.post("/api/roster", json={"sheet": SHEET, "name": name}), 422)
    assert ask(client, "/api/roster", {"sheet": SHEET | {"name": "../../Out"}}) == {"name": "out"}
    assert list(touche_home.rglob("*.toml")) == [touche_home / "roster" / "out.toml"]
    assert ask(client, "/api/duels") == []


def test_names_stay_text(client):
    name = "<script>{foe}</script>"
    view = start(client, variant="flurry", b=SHEET | {"name": name})
    assert view["duelists"][1]["name"] == name
    card = send(client, f"{duel(view)}/card")
    assert "&lt;script&gt;" in card.text and "<script>" not in card.text
    assert "default-src 'none'" in card.headers["content-security-policy"]
    assert "<script>" not in ask(client, f"{duel(view)}/review")["markdown"]
    assert client.get("/").headers["content-security-policy"].startswith("default-src 'self'")


@pytest.mark.parametrize(
    "value",
    [b'"\\ud800"', b"NaN", b"1e999", b"9" * 5000, b"[" * 900 + b"]" * 900, b"[" * 99999, b'"\xff"'],
    ids=range(7),
)
def test_odd_json_is_refused_in_words(client, value):
    for path, body in (
        ("/api/characters", b'{"text": %b}'),
        ("/api/roster", b'{"sheet": {"damage": %b}}'),
        ("/api/roster", b'{"sheet": {%b: 1}}'),
        ("/api/odds", b'{"rules": {"hit": %b}}'),
        ("/api/odds", b'{"a": {"name": %b}}'),
        ("/api/odds", b"{%b: 1}"),
    ):
        response = client.post(path, content=body % value, headers={"content-type": "application/json"})
        assert response.status_code in (400, 422) and response.json()["error"], (path, body)


def test_half_a_character_in_pasted_text_does_no_harm(client):
    for text in (
        rb"Sir K\ud800y (HP 38, AC 17, long\ud800sword)",
        rb"{\"name\": \"K\\ud800\", \"type\": \"npc\", \"system\": {}}",
    ):
        body = b'{"text": "%b"}' % text
        response = client.post("/api/characters", content=body, headers={"content-type": "application/json"})
        assert response.status_code in (200, 422)


def test_a_large_body_is_refused_and_its_sender_hears_why():
    with on_loopback() as client:
        for content in (b" " * (guard.MAX_BODY + 1), iter([b" " * 2**16] * 200)):
            assert "256 KB" in refusal(client.post("/api/characters", content=content), 413)
        body = b'{"text": "Kay (HP 8, AC 17, longsword)"}'.ljust(guard.MAX_BODY)
        response = client.post("/api/characters", content=body, headers={"content-type": "application/json"})
        assert response.json()[0]["sheet"]["hp"] == 8


def test_a_large_solve_is_refused(client):
    large = {"a": SHEET | {"hp": 201}, "b": SHEET | {"hp": 200}}
    for path, more in (
        ("odds", {}),
        ("explore", {}),
        ("explore/cell", {"hp": [1, 1]}),
        ("duels", {"key": "k"}),
    ):
        assert "takes 120,000" in refusal(send(client, f"/api/{path}", large | more), 422)
    saved = client.app.state.hall.service.start(load_duel("duelist", hp=(201, 200)), None)
    assert "takes 120,000" in refusal(send(client, f"/api/duels/{saved.number}"), 422)


def test_an_unexpected_fault_is_logged_and_told_plainly(client, monkeypatch, caplog):
    view = start(client)
    monkeypatch.setattr("touche.app.web.viewer.seat_view", lambda *_, **_options: {}["the cause"])
    with caplog.at_level(logging.ERROR):
        response = client.get(seat(view))
    assert refusal(response, 500) == "Something went wrong. The game master's terminal says what."
    assert "KeyError: 'the cause'" in caplog.text and token(view) not in caplog.text


def test_only_the_game_master_hears_of_the_npcs_files(client, monkeypatch):
    def fail(*_):
        raise InputError("secret.csv: a row is missing")

    view = start(client, variant="flurry")
    monkeypatch.setattr(Npc, "_seat_after", fail)
    assert "secret" not in refusal(client.post(f"{seat(view)}/answers", json=answer(view, "strike")), 503)
    assert "secret" in refusal(client.post(f"{duel(view)}/answers", json=answer(view, "strike")), 422)
    assert "Strike" in refusal(client.post(f"{seat(view)}/answers", json=answer(view, "xyz")), 422).title()


def test_only_the_game_master_hears_of_a_damaged_duel(touche_home):
    with in_process() as client:
        table = client.app.state.hall.service
        number = table.start(load_duel("flurry"), npc_record("random")).number
        table.store.token(number, "a", "mine")
        db = sqlite3.connect(table.store.path)
        db.executescript("UPDATE events SET event = '{'")
        db.close()
        assert str(touche_home) in refusal(send(client, f"/api/duels/{number}"), 503)
        assert "sqlite" not in refusal(send(client, "/api/seats/mine"), 503)


def test_the_openapi_page_works_offline(client):
    page = client.get("/docs")
    assert "//" not in page.text and '"validatorUrl": null' in page.text
    parts = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", page.text)
    assert len(parts) >= 4 and all(client.get(part).is_success for part in parts)
    assert page.headers["content-security-policy"].startswith("default-src 'self'")
    assert "://" not in client.get("/openapi.json").text
