"""Every game can be set up, played, reviewed and explored through the page's routes."""

from random import Random

from web_cases import answer, ask, in_process, refusal, seat, send, start
from web_cases import duel as path_of


def test_a_duel_from_the_phone(variant, sheets, duel):
    rng = Random(0)
    with in_process() as client:
        gm = start(client, variant=variant, a=sheets[0], b=sheets[1])
        view = ask(client, seat(gm))
        while view["winner"] is None:
            names = duel.guesses if view["needs"][0]["kind"] == "guess" else duel.choices
            # A barred choice is refused, and another is tried.
            response = send(client, f"{seat(gm)}/answers", answer(view, rng.choice(names)))
            assert response.status_code in (200, 422)
            view = ask(client, seat(gm))
        assert view["closing"] and ask(client, path_of(gm))["winner"] == view["winner"]
        assert ask(client, f"{path_of(gm)}/review")


def test_the_odds_and_explore(variant, sheets, duel):
    asked = {"variant": variant, "a": sheets[0], "b": sheets[1]}
    with in_process() as client:
        assert variant in ask(client, "/api/choices")["presets"]["as-written"]
        value = ask(client, "/api/odds", asked)["value"]
        assert abs(ask(client, "/api/explore", asked)["values"][-1][-1] - value) < 1e-3
        cell = ask(client, "/api/explore/cell", asked)
        assert cell["choices"] == list(duel.choices)
        at_full_life = send(client, "/api/explore/cell", asked | {"hp": list(duel.meter.full)})
        if duel.meter.fields:
            assert at_full_life.json() == cell
        else:
            assert "no hit points" in refusal(at_full_life, 422)


def test_the_page_is_told_the_rules_and_the_moves(variant, sheets, duel):
    asked = {"variant": variant, "a": sheets[0], "b": sheets[1]}
    with in_process() as client:
        form = ask(client, "/api/matchup", asked)
        keys = [name for name, key in duel.rules.declared.items() if key.is_one_line]
        assert [field["name"] for field in form["fields"]] == keys
        assert [sheet["problem"] for sheet in form["sheets"]] == [None, None]
        view = ask(client, seat(start(client, **asked, opponent="random")))
        assert {row[0].lower() for row in view["move_table"]["rows"]} >= set(duel.openings)


def test_a_choice_is_hidden_from_the_other_seat(variant, sheets, duel, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 5)
    seen = []
    with in_process() as client:
        for choice in duel.choices[0], duel.choices[-1]:
            gm = start(client, variant=variant, a=sheets[0], b=sheets[1], opponent="person")
            assert ask(client, f"{seat(gm)}/answers", answer(gm, choice))["chosen"] == choice
            seen.append(ask(client, seat(gm, "b")))
    assert seen[0] == seen[1] and seen[0]["duelists"][0]["ready"]
