"""A game with no dice and no lives, through all that saved duels offer."""

import json
import re
from random import Random

import pytest
from commands import output, rules
from table_cases import Seated, play, small, stored

from touche.games.joust import results
from touche.play.orders import orders_of
from touche.play.phrasebook import lists_for
from touche.play.results import result_of
from touche.play.story import passages
from touche.rules.errors import InputError

# When both knights choose this, each lance only glances.
QUIET = "sinister-fess shield-high"


def test_a_joust_is_played_resumed_undone_exported_imported_and_reviewed(tmp_path):
    play("joust", "--style", "berserker", "--skill", 0, typed="helm steady\n")
    assert len(stored().playthrough.rounds) == 1
    output("resume", 1, typed="undo\n")
    assert stored().playthrough.result == "ride 1 to play"
    output("resume", typed="fess-pale steady\n" * 3)
    score = stored().playthrough.score
    assert score is not None

    output("duels", "export", 1, tmp_path / "joust.json")
    output("duels", "import", tmp_path / "joust.json")
    assert "Captain's Fess-pale meets Baron's" in output("duels", "replay", 1) == output("duels", "replay", 2)
    review = json.loads(output("review", 2, "--json"))
    assert (review["start"], review["now"]) == (pytest.approx(0.5), score)
    assert review["dice"] == pytest.approx(0, abs=1e-12)


def test_a_rival_remembers_jousts():
    for seed in range(6):
        play("joust", *rules("rides=1"), "--npc", "reader", "--rival", typed="base steady\n", seed=seed)
    assert len(stored(6).reader.notes) == 6
    (rival,) = json.loads(output("rivals", "--json"))["rivals"]
    assert (rival["rival"], rival["player"], rival["rounds"]) == ("Baron", "Captain", 6)


def test_a_broken_lance_bars_every_seat_but_the_steady_one():
    seated = Seated(small("joust"), None)
    seated.type("dexter-fess shield-high", "sinister-fess steady")
    with pytest.raises(InputError, match="the seat must be Steady-seat"):
        seated.type(QUIET)
    assert seated.type("base steady").chosen


def test_typed_dice_are_refused_and_nothing_is_saved():
    with pytest.raises(InputError, match="no dice"):
        play("joust", "--dice", "both")
    assert "No duel is saved" in output("duels")


def test_only_the_orders_that_work_are_offered():
    assert "hp" not in orders_of(small("joust")) and "hp NAME" in orders_of(small("duelist"))
    assert "may also type: undo, yield NAME" in play("joust", "--npc", "nash", typed="?\n")


def test_no_name_is_cut_in_the_middle_of_a_word_at_80_columns():
    shown = play("joust", "--npc", "nash", typed=f"{QUIET}\nyield\n")
    assert re.search(r"^Sinister-chief +G +M +B +G +G +U +2 4 5 6$", shown, re.MULTILINE)
    assert re.search(r"^Aim +helm +right +left +seat +high +low +seats$", shown, re.MULTILINE)
    assert re.search(r"Sinister-fess/ .*\n +Shield-high", output("review"))


def test_the_review_gives_the_dice_no_share():
    play("joust", "--npc", "nash", typed="base steady\n" * 3)
    shown = output("review")
    assert "chance went from 50%" in shown and "dice" not in shown.lower()


@pytest.mark.parametrize(
    ("ann", "bob", "told"),
    [
        (
            "helm shield-high",
            "helm steady",
            "Ann knocks off Bob's helm. Bob unhorses Ann. Bob leads by 17 points.",
        ),
        (
            "fess-pale lean-right",
            "fess-pale shield-high",
            "Ann breaks a lance, and unhorses and injures Bob. Bob lands a glancing blow. "
            "Ann leads by 29 points.",
        ),
        ("helm shield-low", "helm shield-low", "Ann misses. Bob misses. The points are level."),
    ],
)
def test_the_plain_result_says_what_each_lance_did(ann, bob, told):
    playthrough = Seated(small("joust"), None).type(ann, bob)
    assert result_of(playthrough.duel, playthrough.rounds[0]) == [told]


def test_perfect_play_stands_in_for_an_imported_network(tmp_path):
    file = tmp_path / "joust.json"
    play("joust", "--npc", "random", typed="")
    output("duels", "export", 1, file)
    log = json.loads(file.read_text(encoding="utf-8"))
    log["setup"]["npc"] = {"agent": "ppo", "options": {"path": "their-run"}}
    file.write_text(json.dumps(log), encoding="utf-8")
    output("duels", "import", file)
    assert stored(2).setup["npc"] == {"agent": "nash", "options": {}}
    output("resume", 2, typed="base steady\n" * 3)
    assert stored(2).playthrough.score is not None


def test_a_drawn_joust_is_not_told_as_a_double_fall():
    seated = Seated(small("joust"), None)
    assert seated.type(*[QUIET] * 6).result == "drawn"
    (told,) = passages(seated.sitting)[-1].narration
    assert any(line in told for line in lists_for("lists", None)["even"])


def test_each_lance_is_told_by_what_it_did():
    letters = {"unhorses": "U", "unhelms": "H", "breaks": "B", "glances": "G", "misses": "M"}
    duel, seen = small("joust"), set()
    for seed in range(40):
        for played in Seated(duel, None).finish(Random(seed)).rounds:
            (exchange,) = played.round.exchanges
            for deed, result in zip(
                duel.words.deeds(played.round, exchange), results(exchange.moves), strict=True
            ):
                assert letters[deed.kind] in result and (deed.kind == "unhorses") == ("U" in result)
                seen.add(deed.kind)
    assert seen == set(letters)
