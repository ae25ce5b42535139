"""Playing with no game master, and rematches."""

import re

import pytest
from screens import PHONE, expect, shows
from web_cases import ask, duel, in_process, refusal, seat, send, start, token

from touche.app.web.wording import notes_on_moves
from touche.play.npc import npc_record
from touche.sheets import load_duel


@pytest.fixture
def client():
    with in_process() as client:
        yield client


def ended(client, view):
    return ask(client, f"{duel(view)}/orders", {"version": view["version"], "kind": "yield", "side": "a"})


def test_a_players_review_and_rematch_need_a_finished_duel_with_no_game_master(client):
    alone, run = start(client, alone=True, key="x"), ended(client, start(client, key="y"))
    for view, status in ((alone, 409), (run, 403)):
        refusal(client.get(f"{seat(view)}/review"), status)
        refusal(client.post(f"{seat(view)}/rematch", json={}), status)
    assert alone["secrets"][1] and "secrets" not in ask(client, seat(alone))
    assert [bool(each["solo_page"]) for each in ask(client, "/api/duels")] == [True, False]
    refusal(client.get("/api/seats/alone in 1"), 404)


def test_a_rematch_keeps_every_setting_and_starts_once(client):
    first = start(
        client, opponent="noble", style="fencer", skill=15, rival=True, typed=["a"], stakes="a mill"
    )
    first = ask(client, f"{duel(first)}/orders", {"version": first["version"], "kind": "show"})
    ended(client, first)
    second, again = (client.post(f"{duel(first)}/rematch", json={}).json() for _ in range(2))
    assert (second["number"], again["number"], second["showing"], second["alone"]) == (2, 2, True, False)
    before, after = (client.app.state.hall.service.open(number).setup for number in (1, 2))
    # Only the seed and the rival's memory are new.
    for setup in (before, after):
        del setup["npc"]["notes"]
    assert {key for key in before if before[key] != after[key]} == {"seed", "rivalry"}
    assert (after["stakes"], after["rivalry"]["won"]) == ("a mill", 1)
    ended(client, second)
    assert client.post(f"{duel(first)}/rematch", json={}).json()["number"] == 3


@pytest.mark.parametrize(("game", "note"), [("duelist", "A check needs 12"), ("conflict", "The table gives")])
def test_the_page_says_how_to_read_the_moves_and_not_how_to_type_them(game, note):
    (shown,) = notes_on_moves(load_duel(game))
    assert shown.startswith(note)


def begun_in_the_terminal(client):
    return client.app.state.hall.service.start(load_duel("flurry"), npc_record("noble")).number


def test_only_a_duel_with_an_npc_and_no_known_game_master_can_go_on_alone(client):
    start(client), start(client, opponent="person"), begun_in_the_terminal(client)
    assert [each["may_play_alone"] for each in ask(client, "/api/duels")] == [False, False, True]
    for number in (1, 2):
        refusal(send(client, f"/api/duels/{number}/alone", {}), 409)
    view = ask(client, "/api/duels/3")
    assert not ask(client, seat(view))["alone"]
    for _ in range(2):
        assert ask(client, "/api/duels/3/alone", {}) == {"page": f"/play/{token(view)}"}
    assert ask(client, seat(view))["alone"]
    assert ask(client, "/api/duels")[2]["solo_page"] == f"/play/{token(view)}"


def test_each_seat_is_led_to_the_same_seat_of_the_rematch(client):
    first = ended(client, start(client, opponent="person"))
    assert ask(client, seat(first))["rematch_page"] is None
    second = ask(client, f"{duel(first)}/rematch", {})
    for side, other in ("ab", "ba"):
        told = client.get(seat(first, side))
        assert told.json()["rematch_page"] == f"/play/{token(second, side)}"
        assert token(second, other) not in told.text
        assert not ask(client, seat(second, side))["alone"]
    client.delete(duel(second))
    assert ask(client, seat(first))["rematch_page"] is None


@pytest.mark.slow
def test_a_duel_from_the_terminal_asks_who_resumes_it_and_a_phone_follows_the_rematch(screens):
    for _ in range(2):
        begun_in_the_terminal(screens.server.client)
    page = screens.open("/#saved", PHONE)
    page.get_by_role("button", name="Resume alone: 1.").click()
    shows(page, "#primer", "You are Captain")
    expect(page, "#secrets").to_have_count(0)

    gm = screens.open("/#saved")
    gm.get_by_role("link", name="Resume as game master: 2.").click()
    shows(gm, "#secrets", "Baron has committed")
    phone = screens.seat(gm, "Captain")
    gm.get_by_role("button", name="yields").click()
    shows(phone, "#round", "Captain wins")
    gm.get_by_role("button", name="Rematch").click()
    shows(phone, "#round", "Bout 1")
    expect(gm.get_by_role("textbox", name="Captain's link")).to_have_value(phone.url)


@pytest.mark.slow
def test_an_evening_alone_on_a_phone(screens, tmp_path):
    page = screens.open(size=PHONE)

    def button(name):
        return page.get_by_role("button", name=name)

    expect(page.locator("#sheet-a")).to_contain_text("hp")
    page.get_by_role("radio", name=re.compile("^Flurry")).check()
    page.get_by_label("The opponent rolls real dice").check()
    page.get_by_label("A rival").check()
    button("Play alone").click()
    expect(page.get_by_text("You are Captain, against Baron.")).to_be_visible()
    expect(page.locator("#primer").get_by_text("The first to take 2 bouts wins.")).to_be_visible()
    expect(page.locator("#primer").get_by_text("Hits are its points.")).to_be_visible()
    page.screenshot(path=tmp_path / "start.png", full_page=True)

    # The way back to a duel leads to the same page, and never behind the screen.
    first_duel = page.url
    page.get_by_role("link", name="New duel").click()
    page.get_by_role("link", name="Saved duels").click()
    page.get_by_role("link", name="Resume").click()
    expect(page).to_have_url(first_duel)

    bout = 0
    while not button("Rematch").is_visible():
        bout += 1
        expect(page.locator(".need h3")).to_contain_text("Baron")
        button("Roll for me").click()
        page.get_by_role("radio", name=re.compile("^Strike")).check()
        page.locator(".need button.chief").click()
        expect(page.locator("#reveal")).to_contain_text(f"Bout {bout} revealed")
    expect(page.locator("#review")).to_contain_text("to do differently")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.screenshot(path=tmp_path / "end.png", full_page=True)

    button("Rematch").click()
    expect(page).not_to_have_url(first_duel)
    expect(page.locator(".need h3")).to_contain_text("Baron")
    expect(page.get_by_text("You are Captain, against Baron.")).to_be_hidden()
    rematch = page.request.get("/api/duels/2").json()
    assert rematch["alone"] and "reads=true" in rematch["npc"]

    # The game master's own address still opens the duel, and its Rematch finds the same one.
    page.goto("/#duel/1")
    button("Rematch").click()
    expect(page).to_have_url(re.compile("#duel/2$"))
    expect(button("Rematch")).to_be_hidden()
