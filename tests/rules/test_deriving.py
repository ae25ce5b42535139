"""Odds are derived from a game's own round, and each assumption that a game breaks is named."""

from typing import NamedTuple

import pytest
from odds_cases import stated_odds

from touche.games import Dice, Duel, Meter, Move, Slot
from touche.rules.errors import InputError
from touche.rules.odds.blow_deriving import derive_blow_odds
from touche.rules.odds.blows import Assumption, AssumptionError
from touche.rules.odds.branching import all_results, readings
from touche.rules.odds.deriving import derive_odds
from touche.rules.sheet import Sheet

D4 = Dice(((1, 4),))
MOVES = Move("swing"), Move("duck")


class Position(NamedTuple):
    hp_a: int = 3
    hp_b: int = 3
    count: int = 0


class Brawl(Duel):
    """A swing lands on a 5 or 6, unless the other ducks."""

    variant = "brawl"
    start = Position()
    slots = (Slot("move", MOVES),)

    def play(self, position, moves, roller):
        hp = [position.hp_a, position.hp_b]
        for side in (0, 1):
            if moves == ("swing", "swing") and roller.roll(side, "swing", 1, 6, lambda faces: faces[0] > 4):
                hp[1 - side] = self.hurt(hp[1 - side], roller.damage(side, "damage", D4))
        return position._replace(hp_a=hp[0], hp_b=hp[1])

    def hurt(self, hp, damage):
        return hp - damage


def brawl(**overrides):
    return type("Changed", (Brawl,), overrides)(Sheet("Ann"), Sheet("Bob"))


def test_a_roll_branches_on_its_readings_and_not_on_its_faces():
    def successes(faces):
        return sum(face > 3 for face in faces)

    assert dict(readings(3, 6, successes)) == {0: 1 / 8, 1: 3 / 8, 2: 3 / 8, 3: 1 / 8}
    assert dict(readings(0, 6, successes)) == {0: 1}

    def second_chance(roller):
        return roller.roll(0, "try", 1, 6, successes) or 2 * roller.roll(0, "try", 1, 6, successes)

    assert dict(all_results(second_chance)) == {1: 1 / 2, 2: 1 / 4, 0: 1 / 4}


def test_a_roll_with_too_many_faces_is_refused():
    with pytest.raises(InputError, match="50d20"):
        readings(50, 20, sum)


def test_the_odds_of_a_small_game():
    duel = brawl()
    assert stated_odds(duel, duel.start, (0, 1)) == {duel.start: 1}
    both_swing = stated_odds(duel, duel.start, (0, 0))
    # A blow lands one time in three, and fells on a 3 or a 4.
    assert (both_swing[0.5], both_swing[1.0]) == pytest.approx((1 / 36, 5 / 36))
    assert both_swing[Position(3, 1)] == pytest.approx(2 / 3 / 12)


def shared_blow(self, position, moves, roller):
    damage = roller.damage(0, "damage", D4)
    return Position(position.hp_a - damage, position.hp_b - damage)


@pytest.mark.parametrize(
    ("overrides", "broken"),
    [
        ({"hurt": lambda self, hp, damage: hp + 1}, Assumption.LIVES_ONLY_FALL),
        ({"play": lambda self, at, *_: Position(at.hp_b, at.hp_a)}, Assumption.LIVES_ONLY_FALL),
        ({"hurt": lambda self, hp, damage: hp - damage if hp > 1 else hp}, Assumption.ODDS_IGNORE_LIVES),
        ({"play": lambda self, at, *_: at._replace(count=at.hp_a)}, Assumption.ODDS_IGNORE_LIVES),
        ({"hurt": lambda self, hp, damage: hp - 2 * damage}, Assumption.INDEPENDENT_DAMAGE),
        ({"hurt": lambda self, hp, damage: hp - damage - 1}, Assumption.INDEPENDENT_DAMAGE),
        ({"play": shared_blow}, Assumption.INDEPENDENT_DAMAGE),
        ({"slots": tuple(Slot(f"s{n}", MOVES, exchange=n) for n in range(3))}, Assumption.TWO_EXCHANGES),
        ({"score": lambda self, at: 0.5}, Assumption.PLAIN_ENDINGS),
        ({"score": lambda self, at: 0.9 if at.hp_b <= 0 else None}, Assumption.PLAIN_ENDINGS),
        ({"slots": (Slot("move", tuple(Move(f"m{n}") for n in range(81))),)}, Assumption.FEW_CHOICES),
        ({"play": lambda self, at, *_: at._replace(count=at.count + 1)}, Assumption.FEW_PHASES),
        ({"guesser": lambda self, at: 0}, Assumption.PLAIN_GUESS),
    ],
)
def test_a_broken_assumption_is_named(overrides, broken):
    with pytest.raises(AssumptionError) as refusal:
        derive_blow_odds(brawl(meter=Meter((3, 3)), **overrides))
    assert broken.value in str(refusal.value)


def test_a_game_that_bars_every_choice_is_refused():
    with pytest.raises(InputError, match="leaves Ann no choice"):
        derive_odds(brawl(barred=lambda *_: "No."))
