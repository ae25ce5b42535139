"""Duels through the service, for tests of play at the table."""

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
    """A duel of Ann against Bob, who are both a `fighter` with these changes."""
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
        """Hand in one event, and give the playthrough after it."""
        self.sitting = self.service.act(self.sitting, action)
        return self.playthrough

    def type(self, *lines):
        """Type each line as an order, or else as the answer to the first need."""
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
        """Meet needs at random until the duel is over."""
        while self.playthrough.score is None:
            self.step(rng)
        return self.playthrough


def play(*arguments, typed="", seed=1):
    """What `touche play` prints. The NPC is `random` unless the arguments choose one."""
    npc = () if {"--npc", "--style", "--skill"} & set(arguments) else ("--npc", "random")
    return output("play", *arguments, *npc, "--seed", seed, typed=typed)


def stored(number=1):
    """A duel as the user's database has it."""
    with open_service() as service:
        return service.open(number)


GAMES = {
    "duelist": small("duelist"),
    "touches": small("duelist", {"end": "touches", "touches": 4}),
    "yield": small("duelist", yield_at=8, damage="1d6-1d4+2"),
    "flurry": small("flurry", {"bouts": 7, "damage": "effort"}),
    "spent": small("flurry", {"end": "hp", "cards": "spent"}, effort="2d4"),
    "joust": small("joust"),
}


WITH_DICE = [name for name in GAMES if name != "joust"]


def state(playthrough):
    """All that an undo must put back."""
    return (
        playthrough.story,
        playthrough.position,
        playthrough.score,
        playthrough.needs,
        playthrough.plan,
        playthrough.chosen,
        playthrough.guess,
        playthrough.so_far,
    )
