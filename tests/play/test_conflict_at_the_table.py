"""Dice that are typed as successes, and wins that are worth less than 1."""

import json

import pytest
from commands import output, rules
from table_cases import Seated, play, small

from touche import load_duel
from touche.play.story import closing, present
from touche.rules.errors import InputError


def table(rule="", **options):
    ann, bob = ({"name": name, "disposition": 4, "dice": 4, "feint": 1} for name in ("Ann", "Bob"))
    return Seated(load_duel("conflict", ann, bob, None, rule.split()), None, **options)


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        ("3", {"kind": "successes", "count": 3}),
        (" 1 Success.", {"kind": "successes", "count": 1}),
        ("none", {"kind": "successes", "count": 0}),
        ("6 1, 2 4", {"kind": "dice", "faces": [6, 1, 2, 4]}),
    ],
)
def test_the_log_has_what_was_typed_and_no_more(text, logged):
    assert table(typed=[0, 1]).type("aaa", "aaa", text).events[-1] == logged | {"side": "a"}


@pytest.mark.parametrize("text", ["5", "-1", "1 2", "two", "success"])
def test_a_number_that_the_pool_cannot_give_is_refused(text):
    with pytest.raises(InputError, match="4 or more, from 0 to 4"):
        table(typed=[0, 1]).type("aaa", "aaa", text)


def test_with_one_die_a_1_is_a_success_and_a_face_is_refused():
    seated = table(typed=[0, 1])
    with pytest.raises(InputError, match="from 0 to 1"):
        seated.type("faa", "daa", "5")
    assert seated.type("1").so_far.after.disposition_b == 3


def test_other_rolls_take_no_successes():
    seated = Seated(small("flurry"), None, typed=[0])
    with pytest.raises(InputError, match="does not count successes"):
        seated.do({"kind": "successes", "side": "a", "count": 1})


def test_later_actions_stay_secret_while_dice_are_awaited():
    told = " ".join(present(table(typed=[0, 1]).type("adm", "adm", "1", "1")).lines)
    assert "Ann's Defend meets Bob's Defend" in told
    assert "Maneuver" not in told


def test_an_undo_may_change_the_size_of_a_pool_that_the_computer_has_rolled():
    def second_roll(playthrough):
        return playthrough.so_far.exchanges[1].rolls[1].faces

    seated = table(typed=[0])
    smaller = second_roll(seated.type("mdd", "fdd", "1", "0"))
    usual = second_roll(seated.type("undo", "undo", "0", "0"))
    assert (len(smaller), len(usual)) == (3, 4)
    assert usual[:3] == smaller


def test_yielding_leaves_the_compromise_that_is_owed():
    over = table("score=compromise", typed=[0, 1]).type("aaa", "aaa", "0", "1", *"0000", "yield bob")
    assert over.score == 0.875
    assert closing(over)[-1].endswith("owes a minor compromise: 1 of 4 disposition lost.")


def test_successes_are_exported_and_a_score_is_not_called_a_chance(tmp_path):
    arguments = "--npc", "random", "--dice", "both", *rules("score=compromise")
    play("conflict", *arguments, typed="aaa\n1\n1\nquit\n")
    output("duels", "export", 1, tmp_path / "duel.json")
    assert "faces" not in (tmp_path / "duel.json").read_text(encoding="utf-8")
    output("duels", "import", tmp_path / "duel.json")
    assert output("duels", "replay", 1) == output("duels", "replay", 2)
    review = output("review", 2)
    assert "Guard's score went from" in review
    assert "chance" not in review.lower()
    assert 0 < json.loads(output("review", 2, "--json"))["now"] < 1


def test_a_designers_variant_takes_successes_too(tmp_path):
    file = tmp_path / "brawl.py"
    file.write_text(
        "from touche.games import find_game\n\n\nclass Brawl(find_game('conflict')):\n"
        "    def dice(self, side, action):\n        return 2\n",
        encoding="utf-8",
    )
    sheet = {"disposition": 1}
    seated = Seated(load_duel(str(file), sheet, sheet), None, typed=[0, 1])
    assert seated.type("aaa", "aaa", "2", "0").score == 1
