"""Duels through the service, for the tests of the table."""

from random import Random

from commands import output

from touche import load_duel
from touche.play.npc import npc_record
from touche.play.orders import read_answer, read_order
from touche.play.service import Table, open_table
from touche.play.store import Store

UNDO = {"kind": "undo"}


class Whim:
    """An agent that no seed repeats, so only the record can keep its choice. It prints each one."""

    rng = Random(0)

    def mix(self, view):
        choice = self.rng.choice(view.choices)
        print(f"WHIM {choice}", flush=True)
        return {choice: 1}

    def observe(self, view, reveal):
        pass


def fighter(name, **changes):
    """One who passes most checks, so that second exchanges and guesses are common."""
    primes = ["str", "dex", "wis", "int"]
    return {"name": name, "hp": 20, "ac": 12, "bth": 2, "damage": "1d4", "primes": primes} | changes


def small(variant, rules=None, **changes):
    return load_duel(variant, fighter("Ann", **changes), fighter("Bob", **changes), rules)


class Seated:
    """One duel, in memory unless it is given a table."""

    def __init__(self, duel, npc="random", *, table=None, seed=1, **options):
        self.table = table or Table(Store(None))
        self.sitting = self.table.start(duel, npc and npc_record(npc), seed=seed, **options)

    @property
    def game(self):
        return self.sitting.game

    def do(self, deed):
        self.sitting = self.table.act(self.sitting, deed)
        return self.game

    def type(self, *lines):
        for text in lines:
            self.do(read_order(self.game, text) or read_answer(self.game, self.game.needs[0], text))
        return self.game

    def step(self, rng):
        """Meet one need, at random."""
        need = rng.choice(self.game.needs)
        duel, deed = self.game.duel, {"kind": need.kind, "side": "ab"[need.side]}
        if need.kind == "dice":
            return self.do(deed | {"faces": [rng.randint(1, sides) for sides in need.roll.dice]})
        if need.kind == "guess":
            return self.do(deed | {"move": rng.randrange(len(duel.guesses))})
        return self.do(deed | {"choice": rng.choice(duel.legal(self.game.position, need.side))})

    def finish(self, rng):
        while self.game.score is None:
            self.step(rng)
        return self.game


def play(*arguments, typed="", seed=1):
    npc = () if {"--npc", "--style", "--skill"} & set(arguments) else ("--npc", "random")
    return output("play", *arguments, *npc, "--seed", seed, typed=typed)


def stored(number=1):
    with open_table() as table:
        return table.open(number)
