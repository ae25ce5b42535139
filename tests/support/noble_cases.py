"""Styles and duels for the tests of nobles and readers."""

from functools import cache

from commands import DUCHESS, MARSHAL

from touche import load_duel

CHARACTERS = ("berserker", "creature-of-habit", "fencer", "show-off", "trickster")

_DUELS = {
    "flurry": lambda: load_duel("flurry"),
    "duelist": lambda: load_duel("duelist", hp=(8, 8)),
    "even": lambda: load_duel("duelist"),
    "garth karto": lambda: load_duel("duelist", "garth", "karto"),
    "short knight count": lambda: load_duel("duelist", "knight", "count", hp=(4, 4)),
    "knight count": lambda: load_duel("duelist", "knight", "count"),
    "stalling": lambda: load_duel("duelist", MARSHAL, DUCHESS, {"hit_needs_pass": True}),
    "giant": lambda: load_duel("flurry", {"dice": 8}, {"dice": 1}, {"bouts": 11}),
    "ogre": lambda: load_duel("duelist", "count", "knight", hp=(1, 70)),
    "spent": lambda: load_duel("flurry", rules={"cards": "spent"}),
    "one bout": lambda: load_duel("flurry", rules={"bouts": 1}),
    "touches": lambda: load_duel("duelist", rules={"end": "touches", "touches": 2}),
    "joust": lambda: load_duel("joust"),
}


@cache
def duel_of(name):
    """The same object each time, so that each is solved once."""
    return _DUELS[name]()
