"""What each exit from a cell is worth, given the values of the cells below it.

`values[life of A, phase, life of B]` is A's expected score, and 0 where a life is 0. The two sides'
damage is independent, so the sum over it is two short sums, one along each life.
"""

import numpy as np

from ...rules.odds import Floats, Odds
from ...rules.position import DRAW, A, B
from ..jit import LANES, inlined, inner, kernel, lean, load, store
from .model import Blows


class Lookahead:
    """A grid of values, filled in from the bottom, with the worth of the exits from its next row."""

    def __init__(self, odds: Odds, blows: Blows, values: Floats | None = None) -> None:
        life_a, life_b = odds.life
        self.blows = blows
        self.values = np.zeros((life_a + 1, odds.phases, life_b + 1)) if values is None else values
        self._ahead = np.zeros((len(blows.blow), life_b + 1 + LANES))
        self._struck = np.zeros((blows.damage.shape[1], odds.phases, life_b + 1))

    def row(self, life_a: int, known: Floats | None = None) -> Floats:
        """[outcome, life of B] All of each exit's worth but what lies in this row itself.

        `known` is the start of this row's values, if that was solved elsewhere; it is counted too. Rows
        have a block to spare, so that a kernel may work a block at a time.
        """
        if known is not None:
            self.values[life_a, :, : known.shape[1]] = known
        _look_ahead(self.blows, self.values, life_a, first_unknown(known), self._struck, self._ahead)
        return self._ahead


def first_unknown(known: Floats | None) -> int:
    """B's life in the first cell of a row that is left to solve."""
    return 1 if known is None else known.shape[1]


@inner
def endings(blows: Blows, outcome: int, life_a: int, life_b: int) -> tuple[float, float, float]:
    """The chances that an outcome ends the duel as A's win, a draw and A's loss."""
    a1, a2 = blows.blow[outcome, A, 0], blows.blow[outcome, A, 1]
    b1, b2 = blows.blow[outcome, B, 0], blows.blow[outcome, B, 1]
    a_first, b_first = blows.dead[A, a1, life_a], blows.dead[B, b1, life_b]
    a_second = max(blows.dead[A, a2, life_a] - a_first, 0.0)
    b_second = max(blows.dead[B, b2, life_b] - b_first, 0.0)
    return (
        blows.alive[A, a1, life_a] * b_first + blows.alive[A, a2, life_a] * b_second,
        a_first * b_first + a_second * b_second,
        a_first * blows.alive[B, b1, life_b] + a_second * blows.alive[B, b2, life_b],
    )


@inner
def add_scaled(target: Floats, source: Floats, factor: float, shift: int) -> None:
    count = len(source) - shift
    whole = count - count % LANES
    for n in range(0, whole, LANES):
        store(target, n + shift, load(target, n + shift) + factor * load(source, n))
    for n in range(whole, count):
        target[n + shift] += factor * source[n]


@kernel
def _look_ahead(blows: Blows, values: Floats, life_a: int, first: int, struck: Floats, ahead: Floats) -> None:
    blows, values, struck, ahead = lean((blows, values, struck, ahead))
    phases, width = values.shape[1], values.shape[2]
    for blow in range(1, len(struck)):
        for phase in range(phases):
            for life_b in range(width):
                struck[blow, phase, life_b] = 0
            for amount in range(blows.span[A, blow, 0], min(blows.span[A, blow, 1], life_a)):
                add_scaled(
                    struck[blow, phase], values[life_a - amount, phase], blows.damage[A, blow, amount], 0
                )

    for outcome in range(phases, len(ahead)):
        on_a, on_b = blows.blow[outcome, A, 1], blows.blow[outcome, B, 1]
        for life_b in range(ahead.shape[1]):
            ahead[outcome, life_b] = 0
        for life_b in range(1, min(blows.span[B, on_b, 1], width)):
            win, draw, _ = endings(blows, outcome, life_a, life_b)
            ahead[outcome, life_b] = win + DRAW * draw
        if on_a:
            source = struck[on_a, blows.next_phase[outcome]]
            for amount in range(blows.span[B, on_b, 0], min(blows.span[B, on_b, 1], width)):
                add_scaled(ahead[outcome], source, blows.damage[B, on_b, amount], amount)
    # Whoever solves a cell passes along the one before it.
    for life_b in range(1, first - 1):
        pass_along(blows, ahead, values[life_a], life_b)


@inlined
def pass_along(blows: Blows, ahead: Floats, row: Floats, life_b: int) -> None:
    """Add a solved cell's values to the exits that reach it from further along its row. Call it once."""
    for place in range(len(blows.unhurt)):
        outcome = blows.unhurt[place]
        on_b, value = blows.blow[outcome, B, 1], row[blows.next_phase[outcome], life_b]
        target, damage = ahead[outcome], blows.damage[B, on_b]
        for amount in range(
            blows.span[B, on_b, 0], min(blows.span[B, on_b, 1], row.shape[1] - life_b), LANES
        ):
            store(target, life_b + amount, load(target, life_b + amount) + value * load(damage, amount))


@inlined
def exit_worth(ahead: Floats, phases: int, life_b: int, worth: Floats) -> tuple[float, float]:
    """Fill in `worth[exit]`, centred so that small differences survive. Gives the centre and the range."""
    low, high = 1.0, 0.0
    for outcome in range(phases, len(worth)):
        low, high = min(low, ahead[outcome, life_b]), max(high, ahead[outcome, life_b])
    centre = (low + high) / 2
    for outcome in range(phases, len(worth)):
        worth[outcome] = ahead[outcome, life_b] - centre
    return centre, max(high - low, 0.0)


@inner
def store_values(row: Floats, life_b: int, worth: Floats, centre: float) -> None:
    for phase in range(len(row)):
        value = min(centre + worth[phase], 1.0)
        row[phase, life_b] = value if value > 1e-200 else 0.0  # subnormal numbers are very slow
