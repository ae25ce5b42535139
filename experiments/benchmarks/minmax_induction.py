"""A peer: compiled backward induction that gives every stage to QuantEcon's `minmax`. No guess, no proof.

It has every help that leaves `minmax` the whole matrix: the odds are summed beforehand, damage is two short
sums, payoffs are centred and scaled, and Newton's method starts from the last cell's mixes.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numba
import numpy as np

from ...rules.odds import Floats, Odds
from ...rules.position import DRAW, A, B

_optimise: Any = import_module("quantecon.optimize")
minmax = _optimise.minmax
_PIVOTS = import_module("quantecon.optimize.linprog_simplex").PivOptions(1e-12, 1e-9, 1e-15)
"""Its own tolerances drift by 1e-7 over 200 hit points."""
_CLOSE = 1e-5
"""Newton's method squares the error, so a step this small leaves the 1e-10 that our solver does."""


def minmax_solver(odds: Odds) -> Callable[[], Floats]:
    """What it gives does the solving, and gives A's values, [life of A, life of B]."""
    _, a, b, outcome = odds.transitions.T
    used, outcome = np.unique(outcome, return_inverse=True)
    table = np.zeros((len(used), odds.choices**2))
    np.add.at(table, (outcome, a * odds.choices + b), odds.transition_chance)
    blows, spans = (
        odds.blows[used],
        [(damage > 0).cumsum(axis=1).argmax(axis=1) + 1 for damage in odds.damage],
    )
    alive = [np.pad(damage.cumsum(axis=1), ((0, 0), (1, 0))) for damage in odds.damage]
    return lambda: _induction(table, blows, odds.damage, tuple(spans), tuple(alive), odds.life, odds.choices)


@numba.njit(fastmath={"contract", "reassoc"})
def _induction(
    table: Any, blows: Any, damage: Any, spans: Any, alive: Any, life: Any, choices: int
) -> Floats:
    values = np.zeros((life[A] + 1, life[B] + 1))
    struck, going_on = np.zeros((3, life[B] + 1)), np.zeros((3, 3))
    worth, exits, matrix = np.zeros(len(table)), np.zeros(choices**2), np.zeros((choices, choices))
    staying, x, y = table[0], np.full(choices, 1 / choices), np.full(choices, 1 / choices)
    for life_a in range(1, life[A] + 1):
        struck[:] = 0
        for on_a in range(1, 3):
            for amount in range(min(spans[A][on_a], life_a)):
                for life_b in range(life[B] + 1):
                    struck[on_a, life_b] += damage[A][on_a, amount] * values[life_a - amount, life_b]
        for life_b in range(1, life[B] + 1):
            going_on[:] = 0
            for on_a in range(3):
                for on_b in range(3):
                    for amount in range(min(spans[B][on_b], life_b)):
                        going_on[on_a, on_b] += damage[B][on_b, amount] * struck[on_a, life_b - amount]
            for outcome in range(1, len(table)):
                a1, a2 = alive[A][blows[outcome, A, 0], life_a], alive[A][blows[outcome, A, 1], life_a]
                b1, b2 = alive[B][blows[outcome, B, 0], life_b], alive[B][blows[outcome, B, 1], life_b]
                ending = (1 - b1) * (a1 + DRAW * (1 - a1)) + (b1 - b2) * (a2 + DRAW * (a1 - a2))
                worth[outcome] = ending + going_on[blows[outcome, A, 1], blows[outcome, B, 1]]
            low = worth[1:].min()
            spread = max(worth[1:].max() - low, 1e-300)
            exits[:] = 0
            for outcome in range(1, len(table)):
                scaled = (worth[outcome] - low) / spread
                for pair in range(len(exits)):
                    exits[pair] += scaled * table[outcome, pair]
            value = _value(exits, staying, x, y)
            for _ in range(20):
                for i in range(choices):
                    for j in range(choices):
                        matrix[i, j] = 1 + exits[i * choices + j] + value * staying[i * choices + j]
                _, x, y = minmax(matrix, 10**6, _PIVOTS)
                before, value = value, _value(exits, staying, x, y)
                if abs(value - before) < _CLOSE:
                    break
            values[life_a, life_b] = struck[0, life_b] = low + spread * value
    return values


@numba.njit
def _value(exits: Floats, staying: Floats, x: Floats, y: Floats) -> float:
    """Of these mixes, played until a blow is struck."""
    reward = leaving = 0.0
    for i in range(len(x)):
        if x[i] > 0:
            for j in range(len(y)):
                reward += x[i] * y[j] * exits[i * len(y) + j]
                leaving += x[i] * y[j] * (1 - staying[i * len(y) + j])
    return reward / leaving
