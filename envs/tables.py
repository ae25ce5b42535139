"""The rules' exact odds and the observations of many duels, laid out for the kernel. No rule is restated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..agents.observations import Observer, Singles
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.position import A, B
from ..solver.jit import Records
from .draws import Draws

_STAGE = np.dtype([(name, "i4") for name in ("number", "guesser", "outcomes", "barred_a", "barred_b")])
_OUTCOME = np.dtype([(name, "i4") for name in ("first_a", "first_b", "second_a", "second_b", "stages")])
DUEL_FIELDS = ("life_a", "life_b", "lives_a", "lives_b", "stages", "first_stage", "opening")


class Tables(NamedTuple):
    """Stages and outcomes are numbered across all the duels."""

    rows: Records
    slots: Records
    """The distributions of outcomes, of damage and of stages."""
    stages: Records
    """Its number in its own duel, its first row of outcomes, and a bit for each side's spent cards."""
    outcomes: Records
    """The rows of each side's damage in each exchange, and the row of the next stage."""
    lives: Singles
    moments: Singles
    choices: Singles
    moves: int


def lay_out(duels: Sequence[Duel]) -> tuple[Tables, dict[Duel, tuple[int, ...]], Observer]:
    """Gives too each duel's DUEL_FIELDS, and the first duel's observer."""
    observers = [Observer(duel) for duel in duels]
    if any(observer.names() != observers[0].names() for observer in observers):
        raise InputError("the duels of a pool differ in game or moves. Give them all the same moves.")
    draws, places = Draws(), {}
    stages: list[Records] = []
    outcomes: list[Records] = []
    first_stage = first_outcome = first_life = 0
    for duel in duels:
        odds = duel.odds
        table, a, b, outcome = odds.transitions.T
        pairs = odds.choices**2
        first_row = draws.add(
            (odds.table.max() + 1) * pairs,
            table * pairs + a * odds.choices + b,
            first_outcome + outcome,
            odds.transition_chance,
        )
        opening = draws.add(odds.phases, odds.phase, first_stage + np.arange(odds.stages), odds.chance)
        damage = np.array([draws.add_table(odds.damage[side]) for side in (A, B)])
        barred = ~odds.legal[:, :, :8] @ (1 << np.arange(min(odds.choices, 8)))
        stages.append(
            _records(_STAGE, np.arange(odds.stages), odds.guesser, first_row + odds.table * pairs, *barred)
        )
        first, second = damage + odds.blows[:, :, 0], damage + np.diff(odds.blows)[:, :, 0]
        outcomes.append(_records(_OUTCOME, *first.T, *second.T, opening + odds.next_phase))
        places[duel] = (
            *odds.life,
            first_life,
            first_life + odds.life[A] + 1,
            odds.stages,
            first_stage,
            opening,
        )
        first_stage, first_outcome = first_stage + odds.stages, first_outcome + len(odds.blows)
        first_life += sum(odds.life) + 2
    tables = Tables(
        draws.rows,
        draws.slots,
        np.concatenate(stages),
        np.concatenate(outcomes),
        np.concatenate([table for observer in observers for table in observer.lives]),
        np.concatenate([observer.moments for observer in observers]),
        observers[0].choices,
        duels[0].odds.moves,
    )
    return tables, places, observers[0]


def _records(kind: np.dtype, *columns: Records) -> Records:
    return np.column_stack(columns).astype(np.int32, order="C").view(kind).ravel()
