"""Healing above the start, dice before the choice, and sheet keys of its own."""

from typing import NamedTuple

from touche.games import A, B, DiceKey, Duel, Keys, Move, Number, Slot


class Position(NamedTuple):
    hp_a: int
    hp_b: int
    weather: str = "unknown"


class Trolls(Duel):
    drawn = "weather"
    default_sheets = ({"name": "Grub", "club": "1d3"}, {"name": "Mog", "hp": 4})
    slots = (Slot("move", (Move("club", ("offensive",)), Move("hide", ("defensive",)), Move("eat"))),)

    class Rules(Keys):
        meal = Number("Hit points from a meal", 1, 0, 3)

    class Stats(Keys):
        hp = Number("Hit points", 3, 1, 5)
        club = DiceKey("Club", "1d2")

    @property
    def start(self):
        return Position(self.stats[A].hp, self.stats[B].hp)

    def begin(self, position, roller):
        is_sunny = roller.roll(A, "weather", 1, 6, lambda faces: faces[0] > 4)
        return position._replace(weather="sun" if is_sunny else "fog")

    def play(self, position, moves, roller):
        hp = [position.hp_a, position.hp_b]
        for me in (A, B):
            if moves[me] == "eat":
                hp[me] = min(hp[me] + self.rules.meal, 6)
        for me, foe in ((A, B), (B, A)):
            if moves[me] == "club" and moves[foe] == "hide" and position.weather == "fog":
                hp[me] -= 1
            elif moves[me] == "club":
                hp[foe] -= roller.damage(me, "club", self.stats[me].club)
        return Position(*hp)
