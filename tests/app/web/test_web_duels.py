"""Acting once, waiting, long solves and restarts."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from commands import PAGE, STATUE, output
from web_cases import (
    SHEET,
    SMALL,
    answer,
    ask,
    duel,
    events,
    in_process,
    order,
    refusal,
    seat,
    send,
    start,
)

from touche.app.web import gm_routes, hall, live, work
from touche.play import npc
from touche.play.service import DuelService, open_service
from touche.rules.text import percent
from touche.sheets import load_sheet
from touche.sheets.records import sheet_record

FLURRY = SMALL | {"variant": "flurry", "rules": {"bouts": 9}}


@pytest.fixture
def client():
    with in_process() as client:
        yield client


@pytest.fixture
def pool():
    with ThreadPoolExecutor(8) as pool:
        yield pool


@pytest.fixture
def waiting(monkeypatch):
    """Released whenever a view begins to wait. Only a wake-up ends the wait: no clock does."""
    begun, usual = threading.Semaphore(0), asyncio.timeout_at

    def endless(when):
        begun.release()
        return usual(when + 3600)

    monkeypatch.setattr(hall.asyncio, "timeout_at", endless)
    return begun


@pytest.fixture
def slow(monkeypatch):
    """Maps are a quarter done until this is set."""
    gate, usual = threading.Event(), gm_routes.value_map
    gate.begun, gate.solved = threading.Semaphore(0), []

    def value_map(duel, progress):
        progress(1, 4)
        gate.solved.append(duel.a.hp)
        gate.begun.release()
        gate.wait()
        return usual(duel, progress)

    monkeypatch.setattr(gm_routes, "value_map", value_map)
    monkeypatch.setattr(work, "_PATIENCE_SECONDS", 0.01)
    yield gate
    gate.set()


def explore(client, hp):
    return client.post("/api/explore", json=SMALL | {"a": SHEET | {"hp": hp}})


def at_once(pool, client, path, body):
    barrier = threading.Barrier(6)

    def tap(_):
        barrier.wait()
        return ask(client, path, body)

    first, *rest = pool.map(tap, range(6))
    assert rest == [first] * 5
    return first


def test_requests_act_once_at_the_same_moment_later_and_after_a_restart(pool):
    with in_process() as client:
        sent = [("/api/duels", FLURRY | {"key": "once"}), ("/api/roster", {"sheet": SHEET})]
        view = at_once(pool, client, *sent[0])
        assert at_once(pool, client, *sent[1]) == {"name": "ann"}
        for path in (seat(view), duel(view), seat(view)):
            sent.append((f"{path}/answers", answer(view, "strike")))
            at_once(pool, client, *sent[-1])
            view = ask(client, duel(view))
        for more in ({"kind": "undo"}, {"kind": "show"}, {"kind": "yield", "side": "b"}, {"kind": "undo"}):
            sent.append((f"{duel(view)}/orders", {"version": view["version"]} | more))
            view = at_once(pool, client, *sent[-1])
        saved = events(client, view)
        deeds = [event["kind"] for event in saved if event["kind"] not in ("plan", "roll")]
        assert deeds == ["choice"] * 3 + ["undo", "show", "yield", "undo"]
        for request in sent:
            ask(client, *request)
        assert events(client, view) == saved
    with in_process() as client:
        for request in sent:
            ask(client, *request)
        assert events(client, view) == saved and len(ask(client, "/api/duels")) == 1


def test_a_duel_and_its_key_are_saved_together(client, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(DuelService, "open", lambda *_: 1 / 0)
        refusal(send(client, "/api/duels", FLURRY | {"key": "once"}), 500)
    assert start(client, key="once")["number"] == 1 == len(ask(client, "/api/duels"))


def test_a_stale_request_does_nothing(client):
    view = start(client, **FLURRY)
    ask(client, f"{seat(view)}/answers", answer(view, "strike"))
    saved = events(client, view)
    refusal(client.post(f"{seat(view)}/answers", json=answer(view, "deflect")), 409)
    refusal(client.post(f"{duel(view)}/orders", json={"version": view["version"], "kind": "undo"}), 409)
    refusal(client.post("/api/roster", json={"sheet": SHEET, "name": "knight"}), 409)
    assert events(client, view) == saved


def test_tokens_and_duels_survive_a_restart():
    with in_process() as client:
        view, token = start(client, opponent="person"), client.app.state.gm_token
        player = ask(client, f"{seat(view)}/answers", answer(view, "strike/parry"))
        view = ask(client, duel(view))
    with in_process() as client:
        assert (ask(client, seat(view)), ask(client, duel(view))) == (player, view)
        assert client.app.state.gm_token == token
        assert len(ask(client, f"{seat(view, 'b')}/answers", answer(view, "strike/parry", "b"))["story"]) == 1


def test_a_move_is_saved_when_it_is_shown_and_one_file_is_left(touche_home):
    with in_process() as client:
        view = start(client, **FLURRY)
        shown = ask(client, f"{seat(view)}/answers", answer(view, "strike"))
        with open_service() as other:
            assert other.store.length(view["number"]) == shown["version"] > view["version"]
        assert (touche_home / "duels.sqlite-wal").exists()
    assert [path.name for path in touche_home.glob("duels*")] == ["duels.sqlite"]
    assert (touche_home / "duels.sqlite").read_bytes()[18] == 1, "it is still marked as having a log"


def test_a_duel_kept_in_play_is_as_if_read_afresh(client):
    view = start(client, **FLURRY, skill=0, style="creature-of-habit")
    for step in ("strike", "deflect", "undo", "grapple", "strike", "undo", "undo", "deflect", "strike"):
        if step == "undo":
            view = order(client, view, step)
        else:
            view = ask(client, f"{duel(view)}/answers", answer(view, step))
        service, access = client.app.state.hall.service, client.app.state.hall.access
        afresh = live.Live(service, service.open(view["number"]), access, lambda *_: None)
        assert afresh.view("gm").model_dump() == view


@pytest.mark.parametrize("cause", ["move", "delete", "stop"])
def test_long_polls_wake(pool, client, waiting, cause):
    view = start(client, **FLURRY)
    query = f"?after={view['version']}&wait=25"
    polls = [pool.submit(client.get, path + query) for path in (seat(view), duel(view))]
    try:
        assert waiting.acquire(timeout=60) and waiting.acquire(timeout=60)
        if cause == "move":
            view = ask(client, f"{seat(view)}/answers", answer(view, "strike"))
        elif cause == "delete":
            assert client.delete(duel(view)).status_code == 204
        else:
            client.portal.call(client.app.state.hall.close)
        responses = [poll.result(60) for poll in polls]
    finally:
        client.portal.call(client.app.state.hall.close)
    if cause == "delete":
        assert "opens no duel" in refusal(responses[0], 404) and refusal(responses[1], 404)
    else:
        assert [response.json()["version"] for response in responses] == [view["version"]] * 2


def test_a_long_poll_with_no_news_gives_the_same_view(client):
    view = start(client, **FLURRY)
    assert ask(client, f"{duel(view)}?after={view['version']}&wait=1") == view
    assert "wait" in refusal(client.get(f"{duel(view)}?wait=26"), 422)


def test_a_move_made_in_the_terminal_is_seen(pool, client):
    view = start(client, **FLURRY)
    poll = pool.submit(ask, client, f"{seat(view)}?after={view['version']}&wait=25")
    output("resume", view["number"], typed="grapple\nquit\n")
    seen = poll.result()
    assert [passage["choices"][0] for passage in seen["story"]] == ["grapple"]
    refusal(client.post(f"{seat(view)}/answers", json=answer(view, "strike")), 409)
    assert len(ask(client, f"{seat(view)}/answers", answer(seen, "strike"))["story"]) == 2


def test_a_move_made_in_the_terminal_is_seen_by_a_poll_that_comes_later(client):
    view = start(client, **FLURRY)
    output("resume", view["number"], typed="grapple\nquit\n")
    assert ask(client, f"{seat(view)}?after={view['version']}&wait=25")["story"]


def test_a_poll_is_woken_even_if_its_duel_was_let_go_meanwhile(pool, client, waiting, monkeypatch):
    monkeypatch.setattr(hall, "MOST_LIVE", 1)
    view = start(client, **FLURRY)
    poll = pool.submit(ask, client, f"{seat(view)}?after={view['version']}&wait=25")
    try:
        assert waiting.acquire(timeout=60)
        start(client, **FLURRY)
        moved = ask(client, f"{seat(view)}/answers", answer(view, "strike"))
        assert poll.result(60) == moved
    finally:
        client.portal.call(client.app.state.hall.close)


def test_a_move_reads_no_style_and_tells_no_opening_again(client, monkeypatch):
    view = start(client, **FLURRY)
    for name in ("touche.play.npc.load_style", "touche.play.narration.Narrator.of"):
        monkeypatch.setattr(name, lambda *_: pytest.fail("it was worked out again"))
    moved = ask(client, f"{duel(view)}/answers", answer(view, "strike"))
    assert moved["opening"] == view["opening"] and moved["story"]


def test_long_solves_show_progress_and_hold_up_no_duel(slow):
    with in_process() as client:
        earlier = start(client, **FLURRY)
    with in_process() as client:
        for hp in range(1, work.MAX_RUNNING + 1):
            assert explore(client, hp).status_code == 202 and slow.begun.acquire(timeout=60)
        response = explore(client, 1)
        assert (response.status_code, response.json()) == (202, {"progress": 0.25})
        for view in (earlier, start(client, **FLURRY)):
            assert ask(client, f"{seat(view)}/answers", answer(view, "strike"))["story"]
        slow.set()
        assert len(ask(client, "/api/explore", SMALL | {"a": SHEET | {"hp": 1}})["values"]) == 1
        assert slow.solved == [1, 2]


def test_too_many_solves_are_refused_until_some_are_forsaken(client, slow, monkeypatch):
    monkeypatch.setattr(work, "_FORSAKEN_SECONDS", 3600)
    for hp in range(1, 33):
        assert explore(client, hp).status_code == 202
        assert hp > 2 or slow.begun.acquire(timeout=60)
    assert "2 solves are running and 30 are waiting" in refusal(explore(client, 33), 429)
    assert explore(client, 32).status_code == 202
    monkeypatch.setattr(work, "_FORSAKEN_SECONDS", -1)
    assert explore(client, 33).status_code == 202
    slow.set()
    ask(client, "/api/explore", SMALL | {"a": SHEET | {"hp": 33}})
    assert slow.solved == [1, 2, 33]


@pytest.mark.parametrize("variant", ["duelist", "flurry"])
def test_the_odds_the_map_and_a_cell_agree_with_the_duel(client, variant):
    asked = SMALL | {"variant": variant, "a": SHEET | {"bth": 6, "dice": 4}}
    view, found = start(client, **asked, typed=["a"]), ask(client, "/api/explore", asked)
    value = pytest.approx(view["chances"][0], abs=1e-12)
    assert ask(client, "/api/odds", asked)["value"] == value == found["values"][-1][-1]
    cell = ask(client, "/api/explore/cell", asked | {"hp": [each["hp"] for each in view["duelists"]]})
    a, b = ([mix.get(name, 0) for name in cell["choices"]] for mix in cell["mixes"])
    played = sum(
        p * q * x for p, row in zip(a, cell["matrix"], strict=True) for q, x in zip(b, row, strict=True)
    )
    assert played == pytest.approx(cell["value"], abs=1e-5)
    refusal(send(client, "/api/explore/cell", asked | {"hp": [99, 1]}), 422)
    assert client.get(f"{duel(view)}/qr/a").headers["content-type"] == "image/svg+xml"
    refusal(client.get(f"{duel(view)}/qr/b"), 404)


@pytest.mark.slow
def test_the_joust_says_what_it_lacks(client):
    view = start(client, variant="joust", opponent="random")
    assert view["adjustable"] is None and [each["gauge"] for each in view["duelists"]] == [None, None]
    adjust = {"version": view["version"], "kind": "adjust", "hp": 1}
    assert "no hit points" in refusal(client.post(f"{duel(view)}/orders", json=adjust), 422)
    for asked, lack in (({"typed": ["a"]}, "no dice"), ({"opponent": "ppo"}, "bundled")):
        assert lack in refusal(send(client, "/api/duels", {"variant": "joust", "key": lack} | asked), 422)
    assert len(ask(client, "/api/duels")) == 1


def test_the_jousts_map_is_by_ride_and_lead(client):
    asked = {"variant": "joust", "rules": {"rides": 2}}
    found = ask(client, "/api/explore", asked)
    assert [axis["column"] for axis in found["axes"]] == ["ride", "lead"]
    level = found["axes"][1]["labels"].index("0")
    assert [score is not None for score in found["grid"][0]].count(True) == 1
    cell = ask(client, "/api/explore/cell", asked | {"columns": {"ride": 2, "lead": 0}})
    assert found["grid"][1][level] == pytest.approx(cell["value"]) == pytest.approx(0.5)
    refusal(send(client, "/api/explore/cell", asked | {"columns": {"ride": 1, "lead": 3}}), 422)


def terminal_odds(view):
    text = output("resume", view["number"], typed="odds\nquit\n")
    return text.partition(" scores ")[2].partition(".\n")[0]


@pytest.mark.parametrize(("mine", "theirs", "chance"), [("1 1 1", "6 6 6", 0), ("6 6 6", "1 1 1", 1)])
def test_the_chance_counts_a_flurry_that_has_been_rolled(client, mine, theirs, chance):
    view = start(client, variant="flurry", rules={"bouts": 1}, opponent="person", typed=["a", "b"])
    view = order(client, view, "show")
    view = ask(client, f"{duel(view)}/answers", answer(view, mine))
    assert view["chances"] == [pytest.approx(0.5)]
    view = ask(client, f"{duel(view)}/answers", answer(view, theirs, "b"))
    assert view["chances"] == ask(client, seat(view))["chances"] == [pytest.approx(chance)]
    assert terminal_odds(view) == f"{chance:.0%}"
    assert order(client, view, "undo")["chances"] == [pytest.approx(0.5)]


@pytest.mark.parametrize(
    ("asked", "text"),
    [(FLURRY, "strike"), ({"variant": "flurry", "rules": {"end": "hp"}}, "grapple"), ({}, "strike/strike")],
)
def test_the_chance_is_the_terminals_all_through_a_duel(client, monkeypatch, asked, text):
    monkeypatch.setattr("secrets.randbelow", lambda _: 5)
    view, seen = start(client, **asked, opponent="nash"), set()
    if view["unit"] == "hp":
        view = order(client, view, "adjust", side="b", hp=4)
    while view["winner"] is None:
        assert percent(view["chances"][-1], 0) == terminal_odds(view)
        seen.add(terminal_odds(view))
        typed = "strike" if view["needs"][0]["kind"] == "guess" else text
        view = ask(client, f"{duel(view)}/answers", answer(view, typed))
    turns = json.loads(output("review", view["number"], "--json"))["turns"]
    assert view["chances"][-len(turns) :] == pytest.approx([turn["after"] for turn in turns])
    assert seen - {"50%"}


def test_a_side_that_yields_has_no_chance_even_once_it_is_spared(client):
    view = order(client, start(client), "yield", side="b")
    assert order(client, view, "spare", side="b")["chances"] == [pytest.approx(0.5), 1, 1]


def test_the_map_keeps_a_small_chance(client):
    values = ask(client, "/api/explore", SMALL | {"a": SHEET | {"hp": 35}})["values"]
    assert 0 < 1 - values[-1][0] < 5e-5


@pytest.mark.parametrize(
    ("a", "b", "naturals", "is_draw"),
    [(STATUE, STATUE, False, True), (STATUE, STATUE, True, False), (PAGE, STATUE, False, False)],
)
def test_the_page_starts_no_duel_that_the_terminal_calls_a_draw(client, a, b, naturals, is_draw):
    text = output("play", "duelist", a, b, "--rule", f"naturals={naturals}", "--npc", "random", "--no-save")
    assert ("would never end: it is a draw" in text) == is_draw
    asked = {"a": sheet_record(load_sheet(a)), "b": sheet_record(load_sheet(b))}
    asked |= {"rules": {"naturals": naturals}, "opponent": "person", "key": "k"}
    response = send(client, "/api/duels", asked)
    if is_draw:
        assert "would never end: it is a draw" in refusal(response, 422)
    assert len(ask(client, "/api/duels")) == (not is_draw)


@pytest.fixture
def built(monkeypatch):
    """The name of each NPC that has been built."""
    names, usual = [], npc.build_agent
    monkeypatch.setattr(npc, "build_agent", lambda name, *rest: names.append(name) or usual(name, *rest))
    return names


@pytest.mark.slow
def test_two_hundred_open_duels_keep_their_npcs(client, built):
    views = [start(client, **FLURRY, opponent="random") for _ in range(200)]
    for view in views:
        ask(client, f"{seat(view)}/answers", answer(view, "strike"))
    assert len(built) == 200


@pytest.mark.parametrize("limit", ["MOST_LIVE", "MOST_LIVE_STATES"])
def test_past_a_limit_the_duel_unused_for_longest_is_let_go(client, built, monkeypatch, limit):
    first, second = (start(client, **FLURRY, opponent="random") for _ in range(2))
    states = client.app.state.hall.service.open(first["number"]).duel.odds.states
    monkeypatch.setattr(hall, limit, 2 if limit == "MOST_LIVE" else 2 * states)
    ask(client, seat(first))
    start(client, **FLURRY, opponent="random")
    assert ask(client, duel(first)) == first and len(built) == 3
    assert ask(client, duel(second)) == second and len(built) == 4


def test_set_up_and_explore_give_the_chances_that_solve_prints(client):
    asked = {"variant": "flurry", "a": "garth", "b": "karto"}
    solved = json.loads(output("solve", "flurry", "garth", "karto", "--json"))
    assert ask(client, "/api/odds", asked)["value"] == pytest.approx(solved["value"])
    assert ask(client, "/api/explore", asked)["values"][-1][-1] == pytest.approx(solved["value"])
    for lead, printed in solved["leads"].items():
        cell = ask(client, "/api/explore/cell", asked | {"hp": [2, 2], "lead": int(lead)})
        assert (cell["value"], cell["mixes"][0]) == (printed["value"], solved["opening"][lead]["a"])
