"""What a bonus for a stunt was worth, so that a review counts it as a ruling and not as luck."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from ..rules.dice import Dice
from ..rules.duel import Duel
from ..rules.odds.branching import all_results, amounts
from ..rules.position import Position
from ..rules.rolling import Faces, Reading, Roller
from ..rules.rounds import Round

# A position within a round, and each side's bonus that is still to be used.
_State = tuple[Position, tuple[int, ...]]


def expected_with_bonus(duel: Duel, played: Round, value: Callable[[Position], float]) -> float:
    """A's expected score once a round's choices were shown, counting the bonuses that had been given.

    Args:
        duel: What is played.
        played: The round. Its dice after the choices are set aside, and all that could have come are tried.
        value: A's expected score in a position that a round can leave.
    """
    chances: dict[_State, float] = {(played.position, played.bonus_given): 1.0}
    for moves in duel.meetings(played.choices):
        following: dict[_State, float] = defaultdict(float)
        for state, chance in chances.items():
            exchange = partial(_play, duel, state, moves)
            for after, share in all_results(exchange, lambda _, dice: amounts(dice)):
                following[after] += chance * share
        chances = following
    return sum(chance * value(position) for (position, _), chance in chances.items())


def _play(duel: Duel, state: _State, moves: tuple[str, str], branching: Roller) -> _State:
    position, bonus = state
    if duel.score(position) is not None:
        return state
    roller = _WithBonus(branching, list(bonus))
    return duel.play(position, moves, roller), tuple(roller.bonus_left)


class _WithBonus(Roller):
    """Passes rolls on to a roller that branches, and hands out each side's bonus once."""

    def __init__(self, branching: Roller, bonus_left: list[int]) -> None:
        self._branching = branching
        self.bonus_left = bonus_left

    def roll(
        self, side: int, purpose: str, count: int, sides: int, read: Callable[[Faces], Reading] = sum
    ) -> Reading:
        return self._branching.roll(side, purpose, count, sides, read)

    def damage(self, side: int, purpose: str, dice: Dice) -> int:
        return self._branching.damage(side, purpose, dice)

    def bonus(self, side: int) -> int:
        amount, self.bonus_left[side] = self.bonus_left[side], 0
        return amount
