"""A disk that fills in mid-duel. SQLite's limit on pages gives the same error, on any system."""

from contextlib import contextmanager

import pytest
from web_cases import SMALL, answer, ask, duel, events, in_process, order, refusal, seat, send, start

from touche.play.store import FullError, Store

FLURRY = SMALL | {"variant": "flurry", "rules": {"bouts": 99}}


@pytest.fixture
def client():
    with in_process() as client:
        yield client


@contextmanager
def no_room(client):
    database = client.app.state.hall.service.store._db
    database.execute("PRAGMA max_page_count = 1")
    yield
    database.execute("PRAGMA max_page_count = 1000000")


@pytest.mark.parametrize("who", [seat, duel])
def test_a_move_is_refused_whole_and_is_taken_once_there_is_room(client, touche_home, who):
    view = start(client, **FLURRY, rival=True)
    path = who(view)
    with no_room(client):
        for _ in range(40):
            before, saved = ask(client, path), events(client, view)
            response = client.post(f"{path}/answers", json=answer(before, "strike"))
            if response.status_code != 200:
                break
        said = refusal(response, 503)
        assert "disk" in said and "full" in said and "Free some room" in said
        assert (str(touche_home) in said) == (who is duel)
        assert (ask(client, path), events(client, view)) == (before, saved)
    after = ask(client, f"{path}/answers", answer(before, "strike"))
    assert after["story"][:-1] == before["story"]
    assert client.app.state.hall.service.impression("Bo", "Ann")["rounds"] == len(after["story"])
    with in_process() as restarted:
        assert ask(restarted, path) == after


@pytest.mark.parametrize("writes", [0, 1])
def test_a_new_duel_or_a_rematch_is_saved_with_all_its_settings_or_not_at_all(client, monkeypatch, writes):
    first = order(client, order(client, start(client, **FLURRY, alone=True), "show"), "yield")
    usual = Store.token
    for path, body in (("/api/duels", FLURRY | {"key": "k", "alone": True}), (f"{duel(first)}/rematch", {})):
        listed, room = ask(client, "/api/duels"), [None] * writes

        def token(*arguments, room=room):
            if not room:
                raise FullError("the disk is full.")
            room.pop()
            return usual(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(Store, "token", token)
            refusal(send(client, path, body), 503)
        assert ask(client, "/api/duels") == listed
        view = ask(client, path, body)
        assert view["alone"] and view["showing"] == path.endswith("rematch")
