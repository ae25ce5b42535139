"""Duelist strategies that fit in a sentence: roll a d6 for the first move, then make your better attack."""

from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...agents.grading.best_reply import BestReply
from ...agents.player import Player
from ...agents.view import Views
from ...games.duelist import Duelist
from ...games.duelist.moves import MOVES, DuelistMove
from ...rules.odds import Floats
from ...solver.mixes import Mixes


class Faces(NamedTuple):
    """How many faces of the d6 choose each first move."""

    better_attack: int
    other_attack: int
    counter_to_their_better: int
    counter_to_their_other: int


ALWAYS_ATTACK = Faces(6, 0, 0, 0)


def _attacks(duel: Duelist, side: int) -> list[DuelistMove]:
    """A side's attacks, the better first. A modifier counts twice, as it serves the check and the attack."""
    checks = [duel.check(side, move, None, 0) for move in MOVES if move.offensive]
    return [check.move for check in sorted(checks, key=lambda check: check.base - 2 * check.modifier)]


class _ByTheDie(Player):
    """Opens as the die says, and follows with its better attack, in every position."""

    def __init__(self, faces: Faces, duel: Duelist, side: int) -> None:
        super().__init__("a rule of thumb", duel, side)
        mine, theirs = _attacks(duel, side), _attacks(duel, 1 - side)
        counters = [move for attack in theirs for move in MOVES if attack.name in move.counters]
        self._mix = np.zeros(len(duel.choices))
        for first, count in zip([*mine, *counters], faces, strict=True):
            self._mix[duel.choices.index(f"{first.name}/{mine[0].name}")] = count / sum(faces)

    def mix_batch(self, views: Views) -> Floats:
        return np.tile(self._mix, (len(views), 1))

    def row(self, life_a: int) -> Mixes:
        # The mix is the same at any life, so one row serves for all.
        return self._row

    @cached_property
    def _row(self) -> Mixes:
        return super().row(1)


def given_away(faces: Faces, duel: Duelist) -> float:
    """What the strategy with these `faces` loses to a best reply in the `duel`, as a mean of both seats."""
    # The two seats' values add up to 1, so their mean is a half.
    return 0.5 - fmean(BestReply(_ByTheDie(faces, duel, side)).floor for side in range(2))
