"""Agents and duels for the tests of agents, grading and the environments."""

import numpy as np
from commands import move_table

from touche import load_duel
from touche.agents import Views

FORMS = {
    "flurry": lambda _: load_duel("flurry", {"dice": 4}, {}, "mind-game"),
    "spent": lambda _: load_duel("flurry", {"dice": 2}, {"dice": 1}, {"cards": "spent", "ties": "cards"}),
    "margin": lambda _: load_duel("flurry", {}, {}, {"end": "hp", "damage": "margin"}, hp=(4, 3)),
    "effort": lambda _: load_duel("flurry", {"effort": "1d4"}, {}, {"end": "hp"}, hp=(5, 3)),
    "duelist": lambda _: load_duel("duelist", "knight", "count", "mind-game", hp=(4, 5)),
    "yield": lambda _: load_duel("duelist", fencer(hp=6, yield_at=3), fencer(hp=5, yield_at=1, bth=5)),
    "touches": lambda _: load_duel("duelist", rules={"end": "touches", "touches": 2, "naturals": True}),
    "no guess": lambda _: load_duel("duelist", "knight", "count", {"guess": "off"}, hp=(3, 4)),
    "two moves": lambda folder: load_duel("duelist", rules=move_table(folder, 2), hp=(3, 2)),
    "eight moves": lambda folder: load_duel("duelist", rules=move_table(folder, 8), hp=(2, 2)),
}
"""A small duel of each form, given a folder for its files."""


def fencer(**changes):
    sheet = {"hp": 6, "ac": 16, "bth": 7, "damage": "1d4", "primes": ["str", "dex", "wis", "int"]}
    return sheet | changes


def all_views(duel, side, memories=1):
    """Every choice that a side can face, after each answer too."""
    shape = *duel.life, duel.odds.stages, memories, 1 + 2 * len(duel.guesses)
    a, b, stage, memory, branch = np.indices(shape).reshape(5, -1)
    views = Views(duel, side, a + 1, b + 1, stage, memory, branch)
    return views.take((branch == 0) | (duel.odds.guesser[stage] == side))


class Moody:
    """Its mix depends on all of a view, and its memory on all of a reveal, each part in its own way."""

    memories = 3

    def mix(self, view):
        told = 0 if view.guess is None else 1 + view.guess + 7 * view.answer
        weights = np.zeros(len(view.choices))
        favourite = view.hp + 2 * view.their_hp + view.lead + 5 * view.they_guess + told + 13 * view.memory
        weights[favourite % len(weights)] = 0.8
        weights[(7 * view.memory + 1) % len(weights)] += 0.2
        return weights

    def remember(self, memory, reveal):
        return (memory + reveal.mine + 2 * reveal.theirs + reveal.dealt + 2 * reveal.taken) % 3


class Echo:
    """Flurry: it plays the other's last card, and Strike at first."""

    memories = 3

    def mix(self, view):
        return {view.choices[view.memory]: 1}

    def remember(self, memory, reveal):
        return reveal.theirs


class WatchingEcho:
    """Echo, told as an agent with unbounded memory."""

    def new_duel(self):
        self.last = 0

    def mix(self, view):
        return {view.choices[self.last]: 1}

    def observe(self, view, reveal):
        self.last = reveal.theirs


def sly(view):
    """The Duelist: it plays for the guess, and then stakes the round on the answer."""
    if view.naming:
        return {"parry": 0.8, "strike": 0.2}
    if view.guess is None:
        return {"parry/parry": 0.6, "evade/parry": 0.2, "strike/evade": 0.1, "parry/strike": 0.1}
    return {"strike/strike" if view.answer == (view.guess == 1) else "feint/feint": 1}
