"""The house rules through the commands and the page's routes, and the notice of no mind game."""

import json
from random import Random

import pytest
from commands import STATUE, output, rules
from table_cases import Seated, play, small
from web_cases import SMALL, ask, in_process, start

from touche.play.service import open_service

ALL_ON = {
    "duelist": "riposte=true repeats=false double=void wounded=2 rounds=2 on_time=ahead",
    "flurry": "order=cards-first stats=hits cards=spent end=hp",
}


def as_table(text):
    return dict(rule.split("=") for rule in text.split())


def test_play_says_when_there_is_no_mind_game():
    duel = "duelist", "garth", "karto", "--hp", "3,3"
    said = " ".join(play(*duel).split())
    assert "no mind game: a best script is safe even when it is known. Try --rules swashbuckler." in said
    assert "--rule counter_blocks=true --rule riposte=true" in " ".join(
        play(*duel, *rules("hit=meet")).split()
    )
    assert "mind game" not in play(*duel, "--rules", "swashbuckler")
    assert "Try --rules swashbuckler" in " ".join(play("flurry").split())
    assert "mind game" not in play("joust", *rules("rides=1"))


def test_the_page_is_told_when_there_is_no_mind_game():
    asked = {"variant": "flurry", "style": "random", "skill": 0}
    with in_process() as client:
        notice = ask(client, "/api/odds", asked)["no_mind_game"]
        assert notice["changes"] == {"card_bonus": "3,2,2", "stats": "hits"}
        assert ask(client, "/api/odds", asked | {"preset": notice["preset"]})["no_mind_game"] is None


def test_a_draw_on_time_is_not_endless():
    duel = "duelist", STATUE, STATUE, "--hp", "1,1", *rules("rounds=2")
    assert "draw on time" in play(*duel)
    assert "for ever" not in output("solve", *duel)


@pytest.mark.slow
@pytest.mark.parametrize("variant", ALL_ON)
def test_every_rule_at_once_at_the_table(variant):
    duel = small(variant, as_table(ALL_ON[variant]), hp=3, stat=2)
    with open_service() as service:
        for seed in range(4):
            seated = Seated(duel, "noble", service=service, seed=seed, typed=(0, 1)[:seed], rival=True)
            ended = seated.finish(Random(seed))
            assert service.open(seed + 1).playthrough.story == ended.story
    assert duel.words.ending(ended.position) in " ".join(output("duels", "replay", 4).split())
    assert len(json.loads(output("review", 4, "--json"))["turns"]) == len(ended.rounds)


@pytest.mark.slow
@pytest.mark.parametrize("variant", ALL_ON)
def test_every_rule_at_once_is_graded(variant):
    duel = variant, "knight", "count", "--hp", "3,2", *rules(ALL_ON[variant])

    def lost(npc):
        return json.loads(output("grade", *duel, "--npc", npc, "--json"))["exploitability"]

    assert lost("nash") == pytest.approx(0, abs=1e-7)
    assert lost("noble:skill=50") == pytest.approx(lost("noble:skill=0") / 2, abs=5e-3)
    assert lost("ppo") >= -1e-9


@pytest.mark.slow
@pytest.mark.parametrize(("variant", "column"), [("duelist", "round"), ("flurry", "spent_a")])
def test_every_rule_at_once_on_the_page(variant, column):
    asked = SMALL | {"variant": variant, "rules": as_table(ALL_ON[variant])}
    with in_process() as client:
        assert ask(client, "/api/matchup", asked)["rules"] == asked["rules"]
        assert column in [each["name"] for each in ask(client, "/api/explore", asked)["columns"]]
        assert start(client, **asked)["needs"][0]["kind"] == "choice"


def test_the_page_lists_no_tell_about_a_move_that_the_game_lacks():
    with in_process() as client:
        flurry, joust = (
            start(client, variant=each, style="show-off", skill=0) for each in ("flurry", "joust")
        )
    assert "with a Strike" in json.dumps(flurry)
    assert "with a Strike" not in json.dumps(joust) and "bows to the gallery" in json.dumps(joust)
