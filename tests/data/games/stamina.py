from typing import NamedTuple

from touche.games import A, B, Duel, Keys, Move, Number, Slot

COST = {"cut": 1, "lunge": 2, "parry": 1, "rest": 0}


class Position(NamedTuple):
    hp_a: int
    hp_b: int
    stamina_a: int
    stamina_b: int


class Stamina(Duel):
    about = "Cut, lunge, parry or rest, while your breath lasts."

    class Rules(Keys):
        lunge_damage = Number("Damage of a lunge", 1, 1, 4)

    class Stats(Keys):
        hp = Number("Hit points", 4, 1, 30)
        stamina = Number("Stamina", 3, 1, 6)

    slots = (
        Slot(
            "move",
            (
                Move("cut", tags=("offensive",), about="Costs 1 stamina"),
                Move("lunge", tags=("offensive",), about="Costs 2 stamina"),
                Move(
                    "parry",
                    tags=("defensive",),
                    beats=("cut", "lunge"),
                    about="Costs 1, and turns a blow back",
                ),
                Move("rest", about="Restores all stamina"),
            ),
        ),
    )

    @property
    def start(self):
        a, b = self.stats
        return Position(a.hp, b.hp, a.stamina, b.stamina)

    def barred(self, position, side, choice):
        stamina = (position.stamina_a, position.stamina_b)[side]
        return "You are out of breath." if COST[choice] > stamina else None

    def play(self, position, moves, roller):
        hp = [position.hp_a, position.hp_b]
        stamina = [position.stamina_a, position.stamina_b]
        for me, foe in ((A, B), (B, A)):
            stamina[me] -= COST[moves[me]]
            if moves[me] == "rest":
                stamina[me] = self.stats[me].stamina
            elif moves[me] == "parry":
                continue
            elif moves[foe] == "parry":
                hp[me] -= 1
            elif roller.roll(me, "attack", 1, 6, lambda faces: faces[0] >= 3):
                hp[foe] -= self.rules.lunge_damage if moves[me] == "lunge" else 1
        return Position(*hp, *stamina)
