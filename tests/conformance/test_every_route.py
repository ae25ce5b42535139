"""Every game can be set up, played, reviewed and explored through the page's routes."""

from random import Random

from web_cases import answer, ask, in_process, seat, send, start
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
        cell = ask(client, "/api/explore/cell", asked | {"hp": list(duel.meter.full)})
        assert cell["choices"] == list(duel.choices)
