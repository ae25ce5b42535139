"""A newcomer is told what each of a game's own words means, before the rules use it."""

import pytest
from table_cases import play

from touche import load_duel


@pytest.mark.parametrize(
    ("variant", "rules", "meanings"),
    [
        ("duelist", {}, ["BtH is your bonus to hit", "AC is your armour class", "(hp)", "(d20)", "A prime"]),
        ("conflict", {}, ["Disposition: It is how much fight", "A compromise is", "(versus)", "4d is four"]),
        ("joust", {}, ["Your aim is", "your seat is", "dexter is"]),
        ("flurry", {"end": "hp", "stats": "hits"}, ["A bout is", "(hp)", "Effort is", "Your stat is"]),
    ],
)
def test_a_games_words_are_explained_first(variant, rules, meanings):
    guide = load_duel(variant, rules=rules).guide
    before_the_rules = guide.primer()[: -len(guide.summary())]
    told = " ".join(f"{heading}: {text}" for heading, text in before_the_rules)
    assert [meaning for meaning in meanings if meaning not in told] == []


def test_the_terminal_explains_them_too():
    assert "BtH is your bonus to hit" in play("duelist", typed="?\n")
