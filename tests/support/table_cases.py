"""Duels through the service, for the tests of the service."""

from random import Random

from commands import output

from touche import load_duel
from touche.play.npc import npc_record
from touche.play.orders import read_answer, read_order
from touche.play.service import DuelService, open_service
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
    """One duel, in memory unless it is given a service."""

    def __init__(self, duel, npc="random", *, service=None, seed=1, **options):
        self.service = service or DuelService(Store(None))
        self.sitting = self.service.start(duel, npc and npc_record(npc), seed=seed, **options)

    @property
    def playthrough(self):
        return self.sitting.playthrough

    def do(self, action):
        self.sitting = self.service.act(self.sitting, action)
        return self.playthrough

    def type(self, *lines):
        for text in lines:
            self.do(
                read_order(self.playthrough, text)
                or read_answer(self.playthrough, self.playthrough.needs[0], text)
            )
        return self.playthrough

    def step(self, rng):
        """Meet one need, at random."""
        need = rng.choice(self.playthrough.needs)
        duel, action = self.playthrough.duel, {"kind": need.kind, "side": "ab"[need.side]}
        if need.kind == "dice":
            return self.do(action | {"faces": [rng.randint(1, sides) for sides in need.roll.dice]})
        if need.kind == "guess":
            return self.do(action | {"move": rng.randrange(len(duel.guesses))})
        return self.do(action | {"choice": rng.choice(duel.legal(self.playthrough.position, need.side))})

    def finish(self, rng):
        while self.playthrough.score is None:
            self.step(rng)
        return self.playthrough


def play(*arguments, typed="", seed=1):
    npc = () if {"--npc", "--style", "--skill"} & set(arguments) else ("--npc", "random")
    return output("play", *arguments, *npc, "--seed", seed, typed=typed)


def stored(number=1):
    with open_service() as service:
        return service.open(number)
