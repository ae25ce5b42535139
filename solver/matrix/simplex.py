"""The simplex method for a zero-sum matrix game.

With its payoffs M moved into [1, 2], the game is the linear programme: maximise sum(y) subject to
M y <= 1 and y >= 0. Scaled to add up to 1, y is the column player's mix and the dual solution the row
player's. The tableau is the condensed kind, with no columns for the basic variables.
"""

from ...rules.odds import Floats, Ints
from ..jit import LANES, filled, inner, load, store, unit

COST_TOLERANCE = 1e-14
PIVOT_TOLERANCE = 1e-12
RATIO_TOLERANCE = 1e-15
NOISE = 1e-14
"""A chance below this is rounding error. Left in, a patient opponent could wait for it."""
CLEAR = 1e-6
"""`level` leaves a game to the simplex if a pivot or a chance is not clear of 0 by this much."""


@inner
def simplex(
    tableau: Floats, rows: int, columns: int, labels: Ints, row_mix: Floats, column_mix: Floats
) -> bool:
    """Solve the game in `tableau[:rows, :columns]`, and say whether the method ran to its end.

    `tableau` needs one more row and column, in whole blocks, and `labels` rows + columns places; both are
    overwritten. The answer is not checked here. A constant game gets even mixes.
    """
    low = high = tableau[0, 0]
    for i in range(rows):
        for j in range(columns):
            low = min(low, tableau[i, j])
            high = max(high, tableau[i, j])
    constant = not high - low > 1e-300
    for i in range(rows):
        row_mix[i] = constant / rows
    for j in range(columns):
        column_mix[j] = constant / columns
    if constant:
        return True

    scale, width = 1 / (high - low), (columns // LANES + 1) * LANES
    for i in range(rows):
        for j in range(columns):
            tableau[i, j] = (tableau[i, j] - low) * scale + 1
        for j in range(columns, width):
            tableau[i, j] = j == columns
        labels[columns + i] = columns + i
    store(tableau[rows], width - LANES, filled(0.0))
    for j in range(columns):
        tableau[rows, j] = -1
        labels[j] = j

    finished = _pivot_to_optimum(tableau, rows, columns, labels)
    row_total = column_total = 0.0
    for j in range(columns):
        if labels[j] >= columns and tableau[rows, j] > NOISE:
            row_mix[labels[j] - columns] = tableau[rows, j]
            row_total += tableau[rows, j]
    for i in range(rows):
        if labels[columns + i] < columns and tableau[i, columns] > NOISE:
            column_mix[labels[columns + i]] = tableau[i, columns]
            column_total += tableau[i, columns]
    usable = 0 < row_total < 1e9 and 0 < column_total < 1e9
    for i in range(rows):
        row_mix[i] = row_mix[i] / row_total if usable else 1 / rows
    for j in range(columns):
        column_mix[j] = column_mix[j] / column_total if usable else 1 / columns
    return finished and usable


@inner
def _pivot_to_optimum(tableau: Floats, rows: int, columns: int, labels: Ints) -> bool:
    for _ in range(20 * (rows + columns)):
        entering, cost = -1, -COST_TOLERANCE
        for j in range(columns):
            if tableau[rows, j] < cost:
                entering, cost = j, tableau[rows, j]
        if entering < 0:
            return True

        # Harris's ratio test: of the rows that all but tie, take the largest pivot.
        bound = 1e300
        for i in range(rows):
            if tableau[i, entering] > PIVOT_TOLERANCE:
                bound = min(bound, (max(tableau[i, columns], 0.0) + RATIO_TOLERANCE) / tableau[i, entering])
        leaving, pivot = -1, PIVOT_TOLERANCE
        for i in range(rows):
            if tableau[i, entering] > pivot and tableau[i, columns] <= bound * tableau[i, entering]:
                leaving, pivot = i, tableau[i, entering]
        if leaving < 0:
            return False

        inverse, source = 1 / pivot, tableau[leaving]
        source[columns] = max(source[columns], 0.0)
        for block in range(0, columns + 1, LANES):
            store(source, block, inverse * load(source, block))
        for i in range(rows + 1):
            target = tableau[i]
            factor = -target[entering]
            if i != leaving and factor != 0:
                for block in range(0, columns + 1, LANES):
                    store(target, block, load(target, block) + factor * load(source, block))
                target[entering] = factor * inverse
        source[entering] = inverse
        labels[entering], labels[columns + leaving] = labels[columns + leaving], labels[entering]
    return False


@inner
def level(tableau: Floats, side: int, size: float, labels: Ints, row_mix: Floats, column_mix: Floats) -> bool:
    """A short cut for a square game of at most LANES a side, whose payoffs are within `size` of 0.

    It finds the mixes that make all the other's choices pay alike. If they use every choice, they are the
    one equilibrium. If not, it says so, and has spoilt the tableau and the mixes.
    """
    sums, scale, free = tableau[side], 0.5 / size, (1 << side) - 1
    for i in range(side):
        store(tableau[i], 0, 1.0 + scale * load(tableau[i], 0))
        sums[i] = 1
    for j in range(side):
        leaving, best = 0, 0.0
        for i in range(side):
            if free >> i & 1 and abs(tableau[i, j]) > best:
                leaving, best = i, abs(tableau[i, j])
        if best < CLEAR:
            return False
        free, labels[j], inverse = free ^ 1 << leaving, leaving, 1 / tableau[leaving, j]
        source, rest = inverse * (load(tableau[leaving], 0) + unit(j)), inverse * sums[leaving]
        for i in range(side):
            factor = -tableau[i, j]
            store(tableau[i], 0, load(tableau[i], 0) + factor * source)
            sums[i] += factor * rest
        store(tableau[leaving], 0, source + -1.0 * unit(j))
        sums[leaving] = rest

    prices, row_total, column_total, least = filled(0.0), 0.0, 0.0, 1.0
    for i in range(side):
        prices += load(tableau[i], 0)
    store(tableau[0], 0, prices)
    for j in range(side):
        row_total += tableau[0, j]
        column_total += sums[j]
    for j in range(side):
        row_mix[labels[j]], column_mix[j] = tableau[0, j] / row_total, sums[labels[j]] / column_total
        least = min(least, row_mix[labels[j]], column_mix[j])
    return bool(least > CLEAR)
