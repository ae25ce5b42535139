"""The simplex method for a zero-sum matrix game.

**Mathematics.** With its payoffs M moved into [1, 2], the game is the linear programme

    maximise sum(y)  subject to  M y <= 1  and  y >= 0.

Scaled to add up to 1, y is the column player's mix, and the dual solution is the row player's.

**Layout.** The tableau is Tucker's condensed kind, with no columns for the basic variables. For a game of m
rows and n columns, `tableau[:m, :n]` starts as M, column n holds the right-hand sides, and row m the reduced
costs. Variable j < n is y[j], and variable n + i is the slack of row i. `labels[j]` is the variable of the
tableau's column j, and `labels[n + i]` that of its row i.
"""

from ...rules.odds import Floats, Ints
from ..jit import LANES, filled, inner, load, store, unit

COST_TOLERANCE = 1e-14
PIVOT_TOLERANCE = 1e-12
RATIO_TOLERANCE = 1e-15
# A chance below this is rounding error. If it were left in, an opponent who can stall would wait for it.
NOISE = 1e-14
# `equalize` gives up on a game unless every pivot and every chance is above this.
CLEAR = 1e-6


@inner
def simplex(
    tableau: Floats, rows: int, columns: int, labels: Ints, row_mix: Floats, column_mix: Floats
) -> bool:
    """Solve the game in `tableau[:rows, :columns]`, and say whether the method ran to its end.

    The row player maximises. The answer is not checked here, and a constant game gets even mixes.

    Args:
        tableau: It needs one more row and one more column, padded to whole blocks. It is overwritten.
        labels: Room for `rows + columns` whole numbers.
        row_mix: Gets the row player's mix.
        column_mix: Gets the column player's mix.
    """
    low = high = tableau[0, 0]
    for i in range(rows):
        for j in range(columns):
            low = min(low, tableau[i, j])
            high = max(high, tableau[i, j])
    constant = not high - low > 1e-300
    for i in range(rows):
        row_mix[i] = 1 / rows if constant else 0.0
    for j in range(columns):
        column_mix[j] = 1 / columns if constant else 0.0
    if constant:
        return True

    scale, width = 1 / (high - low), (columns // LANES + 1) * LANES
    for i in range(rows):
        for j in range(columns):
            tableau[i, j] = (tableau[i, j] - low) * scale + 1
        for j in range(columns, width):
            tableau[i, j] = 1.0 if j == columns else 0.0
        labels[columns + i] = columns + i
    store(tableau[rows], width - LANES, filled(0.0))
    for j in range(columns):
        tableau[rows, j] = -1
        labels[j] = j

    finished = _pivot_to_optimum(tableau, rows, columns, labels)

    # The row player's mix is the slacks' reduced costs, and the column player's is the basic variables.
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
    """Pivot until no reduced cost is negative, and say whether that was reached."""
    for _ in range(20 * (rows + columns)):
        # Dantzig's rule: the column with the most negative reduced cost enters.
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
def equalize(
    tableau: Floats, size: int, magnitude: float, labels: Ints, row_mix: Floats, column_mix: Floats
) -> bool:
    """A short cut for a square game, `tableau[:size, :size]`, that is likely to use every choice.

    It finds the mixes that make all the other side's choices pay alike. With the payoffs M made positive,
    they are the row sums and column sums of M's inverse, scaled. If both are positive, they are the game's
    one equilibrium. The other arguments are as for `simplex`.

    Args:
        size: At most LANES, so that a row is one block.
        magnitude: A bound on the size of the payoffs.

    Returns:
        Whether the mixes are the equilibrium. If not, they and the tableau are spoilt.
    """
    solution, scale = tableau[size], 0.5 / magnitude
    for i in range(size):
        store(tableau[i], 0, 1.0 + scale * load(tableau[i], 0))
        solution[i] = 1

    # Gauss-Jordan elimination with partial pivoting inverts M in place, and solves M y = 1 as it goes.
    # `labels[j]` is the row that column j was pivoted on, and `unused_rows` has a bit for each other row.
    unused_rows = (1 << size) - 1
    for j in range(size):
        pivot_row, best = 0, 0.0
        for i in range(size):
            if unused_rows >> i & 1 and abs(tableau[i, j]) > best:
                pivot_row, best = i, abs(tableau[i, j])
        if best < CLEAR:
            return False
        unused_rows ^= 1 << pivot_row
        labels[j] = pivot_row
        inverse = 1 / tableau[pivot_row, j]
        # The added 1 makes the same subtraction write the inverse's column over column j.
        source = inverse * (load(tableau[pivot_row], 0) + unit(j))
        solved = inverse * solution[pivot_row]
        for i in range(size):
            factor = -tableau[i, j]
            store(tableau[i], 0, load(tableau[i], 0) + factor * source)
            solution[i] += factor * solved
        store(tableau[pivot_row], 0, source + -1.0 * unit(j))
        solution[pivot_row] = solved

    column_sums = filled(0.0)
    for i in range(size):
        column_sums += load(tableau[i], 0)
    store(tableau[0], 0, column_sums)
    row_total = column_total = 0.0
    for j in range(size):
        row_total += tableau[0, j]
        column_total += solution[j]
    least = 1.0
    for j in range(size):
        row_mix[labels[j]] = tableau[0, j] / row_total
        column_mix[j] = solution[labels[j]] / column_total
        least = min(least, row_mix[labels[j]], column_mix[j])
    return bool(least > CLEAR)
