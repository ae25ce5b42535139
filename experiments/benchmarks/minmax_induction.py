"""A peer: compiled backward induction that gives every stage to QuantEcon's `minmax`. No guess, no proof.

It has every help that leaves `minmax` the whole matrix: the odds are summed beforehand, damage is two short
sums, payoffs are centred and scaled, and Newton's method starts from the last cell's mixes.

**Mathematics.** A cell is a pair of lives. Its value is v = val(exits + v * staying), where val is the value
of a matrix game, `staying` is the chance that nobody is hit, and `exits` is the chance of each other outcome
times its worth. Each step of Newton's method solves that game, and takes the exact value of its mixes.

**Layout.** A pair of choices has the number `A's choice * choices + B's choice`. Outcome 0 has no blow.

- `table[outcome, pair]` is the outcome's chance.
- `blows[outcome, side, exchange]` is how many blows the side has taken by the end of that exchange.
- `damage[side][blows, amount]` is the chance that so many blows take that amount, which is below
  `spans[side][blows]`. `alive[side][blows, life]` is the chance that the side survives them.
- `struck[blows, life of B]` is the mean value once A has taken so many blows, counting 0 where A falls.
  `going_on[blows on A, blows on B]` is the same once both have.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numba
import numpy as np

from ...rules.odds import Floats
from ...rules.odds.blows import BlowOdds
from ...rules.position import DRAW, A, B

_optimise: Any = import_module("quantecon.optimize")
minmax = _optimise.minmax
# QuantEcon's own tolerances drift by 1e-7 over 200 hit points.
_PIVOTS = import_module("quantecon.optimize.linprog_simplex").PivOptions(1e-12, 1e-9, 1e-15)
# Newton's method squares the error, so a step this small leaves the 1e-10 that our solver does.
_CLOSE = 1e-5


def minmax_solver(odds: BlowOdds) -> Callable[[], Floats]:
    """Prepare the `odds`, and give a function that solves them for A's values, [life of A, life of B]."""
    _, a, b, outcome = odds.transitions.T
    used, outcome = np.unique(outcome, return_inverse=True)
    table = np.zeros((len(used), odds.choices**2))
    np.add.at(table, (outcome, a * odds.choices + b), odds.transition_chance)
    blows = odds.blows[used]
    spans = [(damage > 0).cumsum(axis=1).argmax(axis=1) + 1 for damage in odds.damage]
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
                # These are the chances that each side stands after the first exchange, and after the second.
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
    """The value of A's mix `x` against B's mix `y`, when they are played until a blow is struck."""
    reward = leaving = 0.0
    for i in range(len(x)):
        if x[i] > 0:
            for j in range(len(y)):
                reward += x[i] * y[j] * exits[i * len(y) + j]
                leaving += x[i] * y[j] * (1 - staying[i * len(y) + j])
    return reward / leaving
