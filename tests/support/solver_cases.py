"""Duels that the solver's tests share."""

import json
from pathlib import Path

from touche import load_duel

DATA = Path(__file__).parents[1] / "data"
VALUES = json.loads((DATA / "values.json").read_text(encoding="utf-8"))


def sheet(name):
    """From the tests' own data, or else from the roster."""
    path = DATA / f"{name}.toml"
    return path if path.exists() else name


def duelist(a, b, hp=None, **rules):
    return load_duel("duelist", sheet(a), sheet(b), rules, hp=hp)


# Each house rule that changes the form of the Duelist's odds, and then all of them together.
HOUSE_RULES = {
    "no repeats": {"repeats": False},
    "ripostes and void doubles": {"riposte": True, "double": "void"},
    "wounds": {"wounded": 3},
    "a draw on time": {"rounds": 2},
    "every house rule": {
        **{"riposte": True, "counter_blocks": True, "repeats": False, "double": "void"},
        **{"wounded": 3, "rounds": 2, "on_time": "ahead"},
    },
}


def tiny_duelist(**rules):
    """Few enough positions to list. A yields at 1 hp, and each side can be wounded or not."""
    duel = duelist("knight", "count", (4, 2), **rules)
    return duel.with_stats(0, yield_at=1, damage="1").with_stats(1, damage="1d2")


def flurry(a=(), b=(), **rules):
    return load_duel("flurry", dict(a), dict(b), rules)


def stalling(hp=None):
    """Perfect play earns the guess here, and can keep it for ever."""
    return duelist("marshal", "duchess", hp, hit_needs_pass=True)


def swapped(duel):
    return type(duel)(duel.b, duel.a, duel.rules)
