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


def flurry(a=(), b=(), **rules):
    return load_duel("flurry", dict(a), dict(b), rules)


def stalling(hp=None):
    """Perfect play earns the guess here, and can keep it for ever."""
    return duelist("marshal", "duchess", hp, hit_needs_pass=True)


def swapped(duel):
    return type(duel)(duel.b, duel.a, duel.rules)
