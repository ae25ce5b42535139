"""Real dice, typed in."""

import re
from random import Random

import pytest
from table_cases import GAMES, WITH_DICE, Seated, play, small

from touche import load_duel
from touche.play.orders import question
from touche.play.story import passages, present
from touche.rules.errors import InputError


@pytest.mark.parametrize("name", WITH_DICE)
@pytest.mark.parametrize("typed", [(0,), (1,), (0, 1)])
def test_typing_roll_gives_the_computers_duel_and_nothing_shown_is_taken_back(name, typed):
    rolled = Seated(GAMES[name]).finish(Random(2))
    seated, begun = Seated(GAMES[name], typed=typed), []
    for action in [*rolled.actions, None]:
        while seated.playthrough.needs and seated.playthrough.needs[0].kind == "dice":
            assert seated.playthrough.needs[0].side in typed
            begun.append((seated.playthrough.round, present(seated.playthrough).lines))
            seated.type("roll")
        if action:
            seated.do(action)
    assert seated.playthrough.story == rolled.story
    told = passages(seated.sitting)
    assert begun and all(told[number - 1].lines[: len(lines)] == lines for number, lines in begun)


def test_the_first_exchange_is_shown_before_the_second_is_rolled():
    shown = play("duelist", "--dice", "both", typed="ss\n19\n20\n3\n3\n")
    assert re.search(
        r"(?s)Baron wrote .*Your first check \(d20\): 19\nCaptain's Strike: [^\n]*\nBaron's first check",
        shown,
    )
    assert re.search(r"(?s)d20 19 \+.* 3 \+ 1 = 4 damage.*Your second check", shown)


@pytest.mark.parametrize(
    ("effort", "asked", "typed", "damage"),
    [
        ("2d6+1", "2d6", "3 5", 9),
        ("2d6+1", "2d6", "3+5", 9),
        ("2d6+1", "2d6", "12", 13),
        ("1d4+1d12+1d4", "d4, d12, d4", "19", 19),
        ("1d4+1d12+1d4", "d4, d12, d4", "1, 12, 2", 15),
        ("1d6-1d4", "d6, d4", "6 2", 4),
    ],
)
def test_damage_is_typed_as_faces_or_their_total(effort, asked, typed, damage):
    seated = Seated(small("flurry", {"end": "hp"}, effort=effort), typed=(0, 1))
    playthrough = seated.type("666", "1,1,1", "s")
    assert question(playthrough, playthrough.needs[0], alone=True) == f"Your effort ({asked})"
    assert seated.type(typed).position.hp == (20, 20 - damage)


@pytest.mark.parametrize(
    ("before", "slips"),
    [
        ((), ["66", "6666", "7 1 1", "000", "six", "2 3"]),
        (("666", "111", "s"), ["1", "13", "7 1", "1 2 3", "-4"]),
    ],
)
def test_impossible_dice_are_refused(before, slips):
    seated = Seated(small("flurry", {"end": "hp"}, effort="2d6"), typed=(0, 1))
    seated.type(*before)
    for slip in slips:
        with pytest.raises(InputError, match="with no modifier"):
            seated.type(slip)


def test_the_worked_example_of_the_rules():
    seated = Seated(load_duel("flurry", "garth", "karto"), None, typed=(0, 1))
    seated.type("2 5 6", "135", "strike", "grapple")
    assert passages(seated.sitting)[0].rolls[-1] == "  Garth takes the bout 7 to 2."
