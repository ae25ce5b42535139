"""Whether a duel can be won, and whether it has dice."""

import pytest
from table_cases import GAMES, WITH_DICE, fighter, small

from touche import load_duel
from touche.games.joust import Joust
from touche.play.possibilities import can_be_won, has_dice
from touche.rules.position import DRAW


@pytest.mark.parametrize("name", GAMES)
def test_ordinary_duels(name):
    assert can_be_won(GAMES[name])
    assert has_dice(GAMES[name]) == (name in WITH_DICE)


def test_a_duel_can_be_won_just_when_its_odds_have_a_blow():
    found = set()
    for armour in range(20, 24):
        duel = small("duelist", ac=armour)
        odds = duel.odds
        has_blow = bool(odds.blows[odds.transitions[odds.transition_chance > 0, 3]].any())
        assert can_be_won(duel) == has_blow
        found.add(has_blow)
    assert found == {True, False}


def test_one_side_that_can_hit_is_enough():
    assert can_be_won(load_duel("duelist", fighter("Ann", ac=100), fighter("Bob")))
    assert can_be_won(load_duel("duelist", fighter("Ann"), fighter("Bob", ac=100)))


def test_a_game_without_lives_that_is_always_drawn_cannot_be_won():
    class Friendly(Joust):
        def score(self, position):
            return DRAW if position.ride > 1 else None

    assert not can_be_won(Friendly(*small("joust").sheets))
