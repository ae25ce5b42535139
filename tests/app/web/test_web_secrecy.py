"""What a player is told, over whole duels."""

import json
from random import Random

import pytest
from web_cases import SHEET, answer, ask, duel, in_process, order, seat, start

from touche.app.web.replies import GmView, SeatView
from touche.play.npc import Npc
from touche.rules.match import Plan

SEED = 7357357357357
FRAIL = {"a": SHEET | {"hp": 4}, "b": SHEET | {"hp": 4, "name": "Bo"}}
# Checks are easy, so that the guess is often earned.
GAMES = [
    FRAIL | {"variant": "duelist", "rules": {"other_base": 5}},
    FRAIL | {"variant": "flurry", "rules": {"cards": "spent", "end": "hp"}},
]
each_game = pytest.mark.parametrize("game", GAMES, ids=["duelist", "flurry"])
each_roller = pytest.mark.parametrize("typed", [[], ["a", "b"]], ids=["rolled", "typed"])


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: SEED)
    with in_process() as client:
        yield client


def any_text(view, need, rng):
    if need["kind"] == "dice":
        return " ".join(str(rng.randint(1, sides)) for sides in need["dice"])
    spent = view["duelists"]["ab".index(need["side"])]["spent"]
    moves = [move["name"] for move in view["moves"] if move["name"] not in spent]
    return "/".join(rng.choices(moves, k=1 + ((view["variant"], need["kind"]) == ("duelist", "choice"))))


def heard(client, view, side):
    """All that a seat can learn without acting: its view, and its refusals."""
    path = seat(view, side)
    turns = [need["turn"] for need in view["needs"]]
    tries = [client.post(f"{path}/answers", json={"turn": turn, "text": "?"}) for turn in turns]
    responses = [client.get(path), *tries]
    return [(each.status_code, dict(each.headers), each.text) for each in responses]


def check_public(view, responses, home):
    seen = json.loads(responses[0][2])
    assert seen.keys() == SeatView.model_fields.keys()
    assert seen["npc"] is None and (seen["chances"] is not None) == view["showing"]
    tokens = [link.rpartition("/")[2] for link in view["links"].values()]
    for secret in (str(SEED)[:-2], "skill", "http:", "/play/", ".toml", home.name, *tokens):
        assert secret not in str(responses)


@pytest.mark.slow
@each_game
@each_roller
def test_two_people_learn_nothing_of_each_others_choice(client, game, typed, touche_home, monkeypatch):
    """Twin duels differ in each secret choice until the other side is about to commit."""
    rng, compared, guesses = Random(3), 0, 0
    for seed in range(SEED, SEED + 8):
        monkeypatch.setattr("secrets.randbelow", lambda _, seed=seed: seed)
        twins = [start(client, opponent="person", typed=typed, **game) for _ in range(2)]

        def tell(texts, side, twins=twins):
            for n, text in enumerate(texts):
                ask(client, f"{seat(twins[n], side)}/answers", answer(twins[n], text, side))
                twins[n] = ask(client, duel(twins[n]))

        while (view := twins[0])["winner"] is None:
            need = rng.choice(view["needs"])
            side, text = need["side"], any_text(view, need, rng)
            other = "ab"[side == "a"]
            if need["kind"] == "choice" and view["secrets"] == [None, None]:
                rival = any_text(view, need, rng)
                tell([text, rival], side)
                compared += twins[0]["secrets"] != twins[1]["secrets"]
                assert heard(client, twins[0], other) == heard(client, twins[1], other)
                if view["guesser"] == other:
                    firsts = text.split("/")[0], rival.split("/")[0]
                    names = [move["name"] for move in view["moves"]]
                    guess = firsts[0] if len(set(firsts)) == 1 else min(set(names) - set(firsts))
                    tell([guess] * 2, other)
                    assert heard(client, twins[0], other) == heard(client, twins[1], other)
                    twins[:] = [order(client, twin, "undo") for twin in twins]
                    guesses += 1
                twins[:] = [order(client, twin, "undo") for twin in twins]
            tell([text, text], side)
            check_public(twins[0], heard(client, twins[0], other), touche_home)
        if compared > 1 and (guesses or game["variant"] == "flurry"):
            return
    pytest.fail("too few secrets came up")


@pytest.mark.slow
@each_game
@each_roller
def test_a_player_learns_nothing_of_the_npcs_plan(client, game, typed, touche_home, monkeypatch):
    """At each choice a twin duel is brought to the same point, where its NPC plans otherwise.

    The first twin's NPC has another skill too.
    """
    rng, usual, changed, askers = Random(5), Npc.plan, {}, set()

    def plan(npc, rounds, position):
        made = usual(npc, rounds, position)
        if changed.get("round") != len(rounds):
            return made
        free = [n for n in range(len(npc._duel.choices)) if n not in position.spent_b and n != made.yes]
        return Plan(None if made.guess is None else (made.guess + 1) % 2, *[(free or [made.yes])[-1]] * 2)

    monkeypatch.setattr(Npc, "plan", plan)
    asked = game | {"typed": typed, "style": "random", "skill": 0}
    compared, wanted = 0, {"none", "a", "b"} if game["variant"] == "duelist" else {"none"}
    for seed in range(SEED, SEED + 12):
        monkeypatch.setattr("secrets.randbelow", lambda _, seed=seed: seed)
        view, given, rounds = start(client, **asked), [], -1
        view = order(client, view, "show")
        while view["winner"] is None:
            need = view["needs"][0]
            check_public(view, heard(client, view, "a"), touche_home)
            if need["kind"] != "dice" and len(view["story"]) > rounds:
                rounds = changed["round"] = len(view["story"])
                twin = order(client, start(client, **asked | ({} if given else {"skill": 37})), "show")
                for each in given:
                    twin = ask(client, f"{duel(twin)}/answers", each)
                changed.clear()
                assert heard(client, twin, "a") == heard(client, view, "a")
                compared += twin["secrets"] != view["secrets"]
                askers.add(view["guesser"])
            given.append({"turn": need["turn"], "text": any_text(view, need, rng)})
            view = ask(client, f"{duel(view)}/answers", given[-1])
        check_public(view, heard(client, view, "a"), touche_home)
        if askers == wanted and compared > 1:
            return
    pytest.fail(f"too few secrets came up: {askers}")


def test_the_odds_are_shown_only_while_the_game_master_says(client):
    view = start(client, skill=37)
    assert view["seed"] == SEED and "skill=37" in view["npc"] and view["secrets"][1]
    assert view.keys() == GmView.model_fields.keys()
    for kind, chances in (("show", view["chances"]), ("hide", None)):
        view = order(client, view, kind)
        assert ask(client, seat(view))["chances"] == chances


def test_a_seed_is_too_large_to_search_for():
    with in_process() as client:
        assert 2**32 < max(start(client, variant="flurry")["seed"] for _ in range(3)) < 2**53


def test_the_cards_are_shown_before_damage_is_typed(client):
    view = start(client, variant="flurry", rules={"end": "hp"}, opponent="person", typed=["a", "b"])
    for side, text in (("a", "6 6 6"), ("b", "2 2 2"), ("a", "strike"), ("b", "grapple")):
        view = ask(client, f"{duel(view)}/answers", answer(view, text, side))
    assert view["needs"][0]["kind"] == "dice"
    assert "Grapple" in " ".join(ask(client, seat(view))["lines"])
