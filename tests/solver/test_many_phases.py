"""Duels with many phases that only lead onward, with barred choices, and with many choices."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from solver_cases import duelist, flurry

from touche import InputError
from touche.rules.position import NOBODY, A, B
from touche.solver import solve_matrix
from touche.solver.dispatch import method_for
from touche.solver.mixes import even_mixes

# The outcomes that end a round with a blow, as those on A and those on B. The loops follow them.
BLOWS = np.array([(0, 1), (1, 1), (1, 0)])
SCORES = np.array([1, 0.5, 0])


def ladder(phases, choices=33, life=(1, 1)):
    """Random odds in which each pair of choices leads to a later phase, or to blows and the first phase."""
    rng = np.random.default_rng(phases)
    legal = rng.random((2, phases, choices)) < rng.choice([0.25, 1], (2, phases, 1))
    legal[:, :, -1] = True
    phase, a, b = np.nonzero(legal[A, :, :, None] & legal[B, :, None])
    onward = phase + rng.integers(1, 9, len(phase))
    ends = (onward >= phases) | (rng.random(len(phase)) < 0.2)
    outcome = np.where(ends, rng.integers(3, size=len(phase)), len(BLOWS) + onward)
    blows = np.concatenate([BLOWS, np.zeros((phases, 2), dtype=np.int64)])
    return replace(
        flurry().odds,
        life=life,
        moves=8,
        phase=np.arange(phases),
        chance=np.ones(phases),
        guesser=np.full(phases, NOBODY),
        legal=legal,
        table=np.arange(phases),
        transitions=np.column_stack([phase, a, b, outcome]),
        transition_chance=np.ones(len(phase)),
        blows=np.stack([blows, blows], axis=2),
        next_phase=np.append([0] * len(BLOWS), np.arange(phases)),
        damage=tuple(np.eye(2, each + 1) for each in life),
        struck=blows > 0,
    )


def by_recursion(odds, stage_value):
    """[phase] The values of a ladder with one life each, if `stage_value` gives the value of a matrix."""

    @cache
    def value(phase):
        outcomes = odds.transitions[odds.transitions[:, 0] == phase, 3].tolist()
        payoffs = [SCORES[each] if each < len(BLOWS) else value(each - len(BLOWS)) for each in outcomes]
        return stage_value(np.reshape(payoffs, odds.legal[:, phase].sum(axis=1)))

    return [value(phase) for phase in reversed(range(odds.phases))][::-1]


@pytest.mark.parametrize(("phases", "choices"), [(10, 33), (47, 33), (120, 33), (4, 81), (41, 81)])
def test_values_replies_and_flows_are_those_of_plain_recursion(phases, choices):
    odds = ladder(phases, choices)
    method = method_for(odds)
    found = method.equilibrium()
    expected = by_recursion(odds, lambda matrix: solve_matrix(matrix).value)
    for grid in (found.values, found.lowest, found.highest):
        assert grid[1, :, 1] == pytest.approx(expected, abs=1e-9)
    for side, mixes in enumerate(found.rows[0]):
        assert odds.legal[side, mixes.states, mixes.choice].all()
    assert method.follow(lambda _: found.rows[0]).score == pytest.approx(expected[0], abs=1e-9)

    even = even_mixes(odds, B)
    reply = method.best_reply(A, lambda _: even)
    expected = by_recursion(odds, lambda matrix: matrix.mean(axis=1).max())
    assert reply.values[1, :, 1] == pytest.approx(expected, abs=1e-12)
    assert method.follow(lambda _: (reply.row(1), even)).score == pytest.approx(expected[0], abs=1e-12)


def test_a_memory_that_changes_nothing_leaves_the_floors():
    plain = method_for(ladder(20, life=(3, 2)))
    last_choice = np.broadcast_to((np.arange(33) % 10)[:, None, None, None], (10, 33, 33, 2, 2))

    def floors(method):
        return method.reply_values(B, lambda _: even_mixes(method.odds, A))

    assert floors(plain.with_memory(last_choice)) == pytest.approx(np.tile(floors(plain), (10, 1)), abs=1e-12)


def test_a_broken_assumption_is_named():
    odds = duelist("knight", "count", (2, 2)).odds
    for changes, words in [
        ({"legal": np.ones((2, odds.stages, 513), dtype=bool)}, "513 choices, and the most is 512"),
        ({"legal": ~odds.legal}, "no legal choice"),
        ({"moves": 5}, "script of two moves"),
    ]:
        with pytest.raises(InputError, match=words):
            method_for(replace(odds, **changes))
