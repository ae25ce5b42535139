"""A guess, two exchanges and no dice."""

from typing import NamedTuple

from touche.games import NOBODY, A, B, Duel, Keys, Move, Number, Slot

BEATS = {"high": "low", "low": "wide", "wide": "high"}
MOVES = tuple(Move(name, beats=(beaten,)) for name, beaten in BEATS.items())


class Position(NamedTuple):
    hp_a: int
    hp_b: int
    reader: int = NOBODY


class Tells(Duel):
    slots = (Slot("first", MOVES), Slot("second", MOVES, exchange=1))
    guesses = tuple(BEATS)

    class Rules(Keys):
        touches = Number("Touches to win", 3, 1, 9)

    @property
    def start(self):
        return Position(self.rules.touches, self.rules.touches)

    def guesser(self, position):
        return position.reader

    def play(self, position, moves, roller):
        if BEATS[moves[A]] == moves[B]:
            return position._replace(hp_b=position.hp_b - 1, reader=B)
        if BEATS[moves[B]] == moves[A]:
            return position._replace(hp_a=position.hp_a - 1, reader=A)
        return position._replace(reader=NOBODY)
