"""What can happen in a duel at all, found by trying the game's exchanges.

Each search stops at its first example, so it is long only when the answer is no.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ..rules.dice import Dice
from ..rules.duel import Duel
from ..rules.odds.branching import all_results
from ..rules.position import NOBODY, A, B, Position, winner_of
from ..rules.rolling import Faces, Reading, Roller


def can_be_won(duel: Duel) -> bool:
    """Whether any choices and dice at all cost a side some life, or end the duel with a winner."""
    for before, after, _ in _trials(duel):
        score = duel.score(after)
        if score is not None and winner_of(score) != NOBODY:
            return True
        if any(duel.meter.fell(before, after)):
            return True
    return False


def has_dice(duel: Duel) -> bool:
    """Whether anyone can ever have to roll."""
    return duel.drawn is not None or any(trial.has_rolled for trial in _trials(duel))


class _Trial(NamedTuple):
    """One way in which an exchange can go."""

    before: Position
    after: Position
    has_rolled: bool


def _trials(duel: Duel) -> Iterator[_Trial]:
    """Every way in which an exchange can go, in a round that both sides begin with all their life."""
    for stage in range(len(duel.stages)):
        start = duel.position(*duel.life, stage)
        pairs = product(duel.legal(start, A), duel.legal(start, B))
        positions = {start}
        # Many pairs of choices bring the same moves to an exchange, and those moves are tried only once.
        for meetings in zip(*map(duel.meetings, pairs), strict=True):
            next_positions = set()
            for before, moves in product(positions, dict.fromkeys(meetings)):
                for trial, _ in all_results(partial(_try, duel, before, moves)):
                    yield trial
                    if duel.score(trial.after) is None:
                        next_positions.add(trial.after)
            positions = next_positions


def _try(duel: Duel, before: Position, moves: tuple[str, str], branching: Roller) -> _Trial:
    roller = _TrialRoller(branching)
    after = duel.play(before, moves, roller)
    return _Trial(before, after, roller.has_rolled)


class _TrialRoller(Roller):
    """Passes rolls on to a roller that branches, and notes them. Damage dice show their top faces."""

    def __init__(self, branching: Roller) -> None:
        self._branching = branching
        self.has_rolled = False

    def roll(
        self, side: int, purpose: str, count: int, sides: int, read: Callable[[Faces], Reading] = sum
    ) -> Reading:
        self.has_rolled |= count > 0
        return self._branching.roll(side, purpose, count, sides, read)

    def damage(self, side: int, purpose: str, dice: Dice) -> int:
        self.has_rolled |= bool(dice.sides)
        return dice.read(dice.sides).total
