"""What each exit from a cell is worth, given the values of the cells below it.

**Mathematics.** From the lives (i, j), an exit to phase p on which A takes the blow x and B the blow y is
worth

    the chance that it wins + DRAW * the chance that both fall
    + sum over m, n of damage_A[x, m] * damage_B[y, n] * values[i - m, p, j - n].

The two sides' damage is independent, so the double sum is two short convolutions, one along each life.

**Layout.** `values[life of A, phase, life of B]` is A's expected score, and 0 where a life is 0.
`ahead[outcome, life of B]` is the worth of each exit in one row. The exits on which A takes no blow lead to
cells of the same row, which are not solved yet. So whoever solves a row calls `pass_along` for each cell in
turn, which adds that cell's share to the cells after it.
"""

import numpy as np

from ...rules.odds import Floats
from ...rules.odds.blows import BlowOdds
from ...rules.position import DRAW, A, B
from ..jit import LANES, inlined, inner, kernel, lean, load, store
from ..threads import checkpoint
from .model import FIRST_EXCHANGE, WHOLE_ROUND, Blows

# Values below this are stored as 0, since arithmetic on subnormal numbers is very slow.
_TINY = 1e-200


class Lookahead:
    """A value grid that is filled in from A's life 1 up, with the worth of the exits from its next row.

    Args:
        odds: The duel's odds, for its lives and phases.
        blows: Where its outcomes lead.
        after: Another grid for the exits to lead to, such as the next round's in a timed duel. Each of its
            rows must be filled in before the same row is asked for here.
    """

    def __init__(self, odds: BlowOdds, blows: Blows, after: Floats | None = None) -> None:
        life_a, life_b = odds.life
        self.blows = blows
        self.values = np.zeros((life_a + 1, odds.phases, life_b + 1))
        self.after = self.values if after is None else after
        # There is a block to spare, so that a kernel may work a block at a time.
        self._ahead = np.zeros((len(blows.blow), life_b + 1 + LANES))
        self._after_blow = np.zeros((blows.damage.shape[1], odds.phases, life_b + 1))

    def row(self, life_a: int, known: Floats | None = None) -> Floats:
        """The array `ahead` for a row, before any call of `pass_along`. The next call overwrites it.

        `known` is the start of this row's values, [phase, life of B], if that was solved elsewhere. It is
        stored, and all of its cells but the last are passed along. A row that leads to another grid is
        whole at once.
        """
        checkpoint()
        if known is not None:
            self.values[life_a, :, : known.shape[1]] = known
        first_life_b = first_unknown(known) if self.after is self.values else self.after.shape[2] + 1
        _look_ahead(self.blows, self.after, life_a, first_life_b, self._after_blow, self._ahead)
        return self._ahead


def first_unknown(known: Floats | None) -> int:
    """B's life in the first cell of a row that is left to solve, if the values `known` are its start."""
    return 1 if known is None else known.shape[1]


@inner
def endings(blows: Blows, outcome: int, life_a: int, life_b: int) -> tuple[float, float, float]:
    """The chances that an outcome ends the duel at these lives, as A's win, as a draw and as A's loss."""
    a_early, a_whole = blows.blow[outcome, A, FIRST_EXCHANGE], blows.blow[outcome, A, WHOLE_ROUND]
    b_early, b_whole = blows.blow[outcome, B, FIRST_EXCHANGE], blows.blow[outcome, B, WHOLE_ROUND]
    # The chance that each side falls in the first exchange, and that it falls in the second.
    a_first, b_first = blows.dead[A, a_early, life_a], blows.dead[B, b_early, life_b]
    a_second = max(blows.dead[A, a_whole, life_a] - a_first, 0.0)
    b_second = max(blows.dead[B, b_whole, life_b] - b_first, 0.0)
    win = blows.alive[A, a_early, life_a] * b_first + blows.alive[A, a_whole, life_a] * b_second
    draw = a_first * b_first + a_second * b_second
    loss = a_first * blows.alive[B, b_early, life_b] + a_second * blows.alive[B, b_whole, life_b]
    return win, draw, loss


@inlined
def amounts_of(blows: Blows, side: int, blow: int, limit: int) -> range:
    """The amounts below `limit` that a blow can take from a side's life."""
    return range(blows.span[side, blow, 0], min(blows.span[side, blow, 1], limit))


@inner
def add_scaled(target: Floats, source: Floats, factor: float, shift: int) -> None:
    """Add `factor * source[n]` to `target[n + shift]`, wherever `n + shift` is below `len(source)`."""
    count = len(source) - shift
    in_blocks = count - count % LANES
    for n in range(0, in_blocks, LANES):
        store(target, n + shift, load(target, n + shift) + factor * load(source, n))
    for n in range(in_blocks, count):
        target[n + shift] += factor * source[n]


@kernel
def _look_ahead(
    blows: Blows, values: Floats, life_a: int, first_life_b: int, after_blow: Floats, ahead: Floats
) -> None:
    blows, values, after_blow, ahead = lean((blows, values, after_blow, ahead))
    phases, width = values.shape[1], values.shape[2]

    # The convolution along A's life gives `after_blow[blow to A, phase, life of B]`.
    for blow in range(1, len(after_blow)):
        for phase in range(phases):
            mean = after_blow[blow, phase]
            for life_b in range(width):
                mean[life_b] = 0
            for amount in amounts_of(blows, A, blow, life_a):
                add_scaled(mean, values[life_a - amount, phase], blows.damage[A, blow, amount], 0)

    # Each exit's worth is that of its endings, plus the convolution along B's life.
    for outcome in range(phases, len(ahead)):
        on_a, on_b = blows.blow[outcome, A, WHOLE_ROUND], blows.blow[outcome, B, WHOLE_ROUND]
        for life_b in range(ahead.shape[1]):
            ahead[outcome, life_b] = 0
        for life_b in range(1, min(blows.span[B, on_b, 1], width)):
            win, draw, _ = endings(blows, outcome, life_a, life_b)
            ahead[outcome, life_b] = win + DRAW * draw
        if on_a:
            mean = after_blow[on_a, blows.next_phase[outcome]]
            for amount in amounts_of(blows, B, on_b, width):
                add_scaled(ahead[outcome], mean, blows.damage[B, on_b, amount], amount)

    # The last known cell is left out, because whoever solves a cell first passes along the one before it.
    for life_b in range(1, first_life_b - 1):
        pass_along(blows, ahead, values[life_a], life_b)


@inlined
def pass_along(blows: Blows, ahead: Floats, row: Floats, life_b: int) -> None:
    """Add the solved cell `row[:, life_b]` to the exits that reach it along its row. Call it only once."""
    for place in range(len(blows.unhurt)):
        outcome = blows.unhurt[place]
        on_b, value = blows.blow[outcome, B, WHOLE_ROUND], row[blows.next_phase[outcome], life_b]
        target, damage = ahead[outcome], blows.damage[B, on_b]
        end = min(blows.span[B, on_b, 1], row.shape[1] - life_b)
        for amount in range(blows.span[B, on_b, 0], end, LANES):
            store(target, life_b + amount, load(target, life_b + amount) + value * load(damage, amount))


@inlined
def exit_worth(ahead: Floats, phases: int, life_b: int, worth: Floats) -> tuple[float, float]:
    """Fill in `worth[exit]` for one cell, centred so that small differences survive rounding.

    Returns:
        The centre that was taken off, and the **stake**, which is the range of the exits' worth.
    """
    low, high = 1.0, 0.0
    for outcome in range(phases, len(worth)):
        low = min(low, ahead[outcome, life_b])
        high = max(high, ahead[outcome, life_b])
    centre = (low + high) / 2
    for outcome in range(phases, len(worth)):
        worth[outcome] = ahead[outcome, life_b] - centre
    return centre, max(high - low, 0.0)


@inner
def store_values(row: Floats, life_b: int, worth: Floats, centre: float) -> None:
    """Write a cell's values, `worth[phase]` with the `centre` put back, into `row[phase, life_b]`."""
    for phase in range(len(row)):
        value = min(centre + worth[phase], 1.0)
        row[phase, life_b] = value if value > _TINY else 0.0
