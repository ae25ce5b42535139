"""The sentences that end `touche solve`."""

import pytest
from commands import DUCHESS, MARSHAL, PAGE, STATUE, output, rules

import touche
from touche.app.remarks import remarks

STALLING = [MARSHAL, DUCHESS, *rules("hit_needs_pass=true")]


def text(*arguments):
    return output("solve", *arguments)


REMARKS = {
    "even": "It is an even match",
    "favourite": "favourite",
    "certain": "as good as certain",
    "endless": "for ever",
    "harmless": "can never hit",
    "pure": "no mind game",
    "mixed": "real mind game",
    "preset": "Try --rules mind-game",
    "added": "Try adding --rule",
    "worthless": "worth nothing",
    "unearned": "never earn it",
    "earned": "times a duel",
    "stall": "can stall here",
    "dice": "the dice decide",
    "evenly": "evenly at random is perfect",
    "cards": "The cards matter",
    "inexact": "less exact",
}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["duelist"], "even mixed unearned"),
        (["duelist", "garth", "karto"], "favourite pure preset worthless unearned"),
        (["duelist", "garth", "karto", "--rules", "mind-game"], "favourite mixed unearned"),
        (["duelist", "garth", "karto", *rules("guess=off end=touches touches=3")], "favourite pure added"),
        (["duelist", STATUE, PAGE], "certain harmless"),
        (["duelist", STATUE, STATUE], "even endless harmless"),
        (["duelist", STATUE, STATUE, *rules("naturals=true guess=off")], "even pure"),
        (["duelist", MARSHAL, DUCHESS, "--guesser", "b"], "favourite mixed earned"),
        (["duelist", *STALLING], "endless stall"),
        (["duelist", *STALLING, *rules("guess=off")], "favourite mixed"),
        (["flurry"], "even dice evenly preset"),
        (["flurry", "--rules", "mind-game"], "even dice cards"),
        (["flurry", *rules("card_bonus=9,2,2")], "even cards"),
        (["flurry", "--score", "0,1", *rules("cards=spent")], "favourite dice cards"),
        (["flurry", *rules("end=hp damage=margin")], "even evenly added"),
        (["joust"], "even mixed"),
        (["joust", "--position", "ride=2", "--lead", 1, "--position", "steady_b=yes"], "certain"),
    ],
)
def test_each_remark_appears_only_where_it_is_true(arguments, expected):
    shown = text(*arguments)
    assert {key for key, words in REMARKS.items() if words in shown} == set(expected.split())


def test_the_preset_is_not_recommended_where_it_does_not_help():
    moves = [
        {"name": "cut", "ability": "str", "nature": "physical", "stance": "offensive"},
        {"name": "wait", "ability": "cha", "nature": "mental", "stance": "switch"},
    ]
    assert "There is no mind game here: always Cut/Cut for both." in remarks(
        touche.solve("duelist", rules={"moves": moves})
    )


def test_remarks_name_the_right_side():
    shown = text("duelist", "count", "knight")
    assert "Knight is the clear favourite." in shown
    assert "2.90 to Count and 3.21 to Knight" in shown
    assert "Page can never hit Statue (AC 40)." in text("duelist", PAGE, STATUE)


def test_a_large_gap_is_said_plainly(monkeypatch):
    monkeypatch.setattr(touche.Solution, "gap", 3e-5)
    assert "may be off by up to 3.0e-05" in text("flurry")


def test_remarks_use_the_games_own_words():
    assert "of rides perfect play must mix its choices at random." in text("joust")
