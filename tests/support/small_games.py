"""Small games that break the compiled solver's assumptions, written as a designer would write them."""

from typing import NamedTuple

from touche.games import Duel, Move, Slot
from touche.rules.sheet import Sheet


def duel_of(game, **overrides):
    return type(game.__name__, (game,), overrides)(Sheet("Ann"), Sheet("Bob"))


def slot(name, *moves, exchange=0):
    return Slot(name, tuple(map(Move, moves)), exchange=exchange)


class Lives(NamedTuple):
    hp_a: int = 3
    hp_b: int = 3


class Healers(Duel):
    """A swing lands on a 4 or more, or on a 3 or more with 1 hp left. A rest heals, up to `most`."""

    variant = "healers"
    start = Lives()
    slots = (slot("move", "swing", "rest"),)
    most = 3

    def play(self, position, moves, roller):
        hp = list(position)
        for side in (0, 1):
            needs = 3 if position[side] == 1 else 4
            if moves[side] == "rest":
                hp[side] = min(hp[side] + 1, self.most)
            elif roller.roll(side, "swing", 1, 6, lambda faces, needs=needs: faces[0] >= needs):
                hp[1 - side] -= 3 if moves[1 - side] == "rest" else 1
        return Lives(*hp)


class Result(NamedTuple):
    result: str = "open"


class Snowball(Duel):
    """A must run home, and B has one snowball. A can all but surely win, by running very seldom."""

    variant = "snowball"
    start = Result()
    slots = (slot("move", "wait", "act"),)

    def play(self, position, moves, roller):
        if moves == ("wait", "wait"):
            return position
        return Result("hit" if moves == ("act", "act") else "home")

    def score(self, position):
        return {"open": None, "hit": 0.0, "home": 1.0}[position.result]


class Count(NamedTuple):
    count: int = 0


class Ladder(Duel):
    """The count rises for ever while the moves differ."""

    variant = "ladder"
    start = Count()
    slots = (slot("move", *(f"m{number}" for number in range(12))),)

    def play(self, position, moves, roller):
        rises = roller.roll(0, "climb", 1, 6) > 1 and moves[0] != moves[1]
        return Count(position.count + 1 if rises else -1)

    def score(self, position):
        return 0.0 if position.count < 0 else None
