"""The game master's orders."""

import re

import pytest
from commands import rules
from table_cases import GAMES, UNDO, WITH_DICE, Seated, fighter, play, state, stored

from touche import load_duel
from touche.play.orders import read_order
from touche.play.story import passages
from touche.rules.errors import InputError


@pytest.mark.parametrize(
    ("order", "hp"),
    [
        ("hp a 7", (7, 10)),
        ("HP npc -3", (20, 7)),
        ("hp zoe = 4", (4, 10)),
        ("hp d'arc −4", (16, 10)),
        ("hp Guard 2 5", (20, 5)),
        ("hp guard + 4", (20, 14)),
        ("hp guard +40", (20, 20)),
        ("hp b -40", (20, 0)),
    ],
)
def test_hit_points_are_set_or_changed(order, hp):
    seated = Seated(load_duel("duelist", fighter("Zoë d’Arc"), fighter("Guard 2")))
    playthrough = seated.type("hp b 10", order)
    assert (playthrough.position.hp, playthrough.score) == (hp, None if hp[1] else 1)


@pytest.mark.parametrize(
    ("name", "orders", "message"),
    [
        ("duelist", ["hp a 21"], "Ann's hp: 21 is out of range"),
        ("duelist", ["hp carl 2"], "not one duelist"),
        ("duelist", ["hp ann"], "Write it as"),
        ("duelist", ["spare"], "Say whom"),
        ("duelist", ["ss", "hp a 2"], "half rolled"),
        ("duelist", ["ss", "yield"], "half rolled"),
        ("duelist", ["yield", "spare b"], "Only its loser"),
        ("duelist", ["yield", "spare", "spare"], "Only its loser"),
        ("duelist", ["yield", "hp a 3"], "the duel is over"),
        ("flurry", ["hp a 1"], "end nothing"),
        ("joust", ["hp a 1"], "has no hit points"),
    ],
)
def test_a_wrong_order_is_refused_and_not_saved(name, orders, message):
    seated = Seated(GAMES[name], typed=(0,) if name in WITH_DICE else ())
    seated.type(*orders[:-1])
    with pytest.raises(InputError, match=message):
        seated.type(orders[-1])
    assert seated.service.open(1).playthrough.events == seated.playthrough.events


def test_twins_are_told_apart_by_their_sides():
    playthrough = Seated(load_duel("duelist", "knight", "knight")).playthrough
    assert read_order(playthrough, "yield Knight (B)") == {"kind": "yield", "side": "b"}
    with pytest.raises(InputError, match="Say a for Knight"):
        read_order(playthrough, "yield knight")


@pytest.mark.parametrize(
    ("name", "order", "score", "title"),
    [
        ("duelist", "yield", 0, "Ann yields."),
        ("flurry", "yield bob", 1, "Bob yields."),
        ("joust", "yield npc", 1, "Bob yields."),
        ("spent", "spare me", 0, "Ann is spared."),
        ("yield", "hp b 8", 1, "The game master sets Bob to 8 hp, from 20."),
        ("touches", "touches a 1", None, "The game master sets Ann to 1 touch, from 4."),
    ],
)
def test_rulings(name, order, score, title):
    seated = Seated(GAMES[name])
    before = state(seated.playthrough)
    assert seated.type(order).score == score
    assert passages(seated.sitting)[-1].title == title
    assert state(seated.do(UNDO)) == before


def test_the_terminal_waits_for_mercy_or_a_slip_at_the_end():
    coup = play("flurry", *rules("damage=coup bouts=1"), typed="s\n" * 5 + "spare\n\n")
    helpless = re.search(r"(\w+) is helpless", coup)[1]
    assert f"or undo or spare: spare\n\n{helpless} is spared." in coup
    slip = play("duelist", typed="hp a 0\nundo\n")
    assert "Undone: the ruling on Captain." in slip and stored(2).playthrough.score is None
    typed = play("flurry", "--dice", "both", *rules("bouts=1"), typed="666\n111\ns\nu\nu\n")
    assert typed.count("Baron's flurry") == 2 and stored(3).playthrough.score is None
