"""Zero-sum matrix games."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...rules.errors import InputError
from ...rules.odds import Floats, Ints
from ...sheets.matrices import MAX_SIDE
from ..jit import kernel, lean, padded
from .highs import matrix_mixes
from .simplex import simplex

TOLERANCE = 1e-11
"""An answer is accepted when its gap is this small beside the payoffs that decide the game."""


class MatrixSolution(NamedTuple):
    value: float
    """The row player's expected payoff."""
    row: Floats
    column: Floats
    gap: float
    """The best payoff against `column`, less the worst against `row`: 0 for an exact answer."""


def checked_payoffs(payoffs: ArrayLike) -> Floats:
    try:
        if np.iscomplexobj(payoffs):  # NumPy would only warn
            raise TypeError
        matrix = np.asarray(payoffs, dtype=np.float64, order="C")
    except (ValueError, TypeError, OverflowError):
        raise InputError("the payoffs are not a matrix. Give rows of numbers, all of one length.") from None
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(f"the payoffs have the shape {matrix.shape}. Give one or more rows of numbers.")
    if max(matrix.shape) > MAX_SIDE:
        raise InputError(
            f"the payoffs have the shape {matrix.shape}. Use at most {MAX_SIDE:,} rows or columns."
        )
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0] + 1
        raise InputError(f"the payoff in row {row}, column {column} is not finite. Give a number.")
    return matrix


def solve_matrix(payoffs: ArrayLike) -> MatrixSolution:
    """The value and both optimal mixes of a zero-sum game in which the row player maximises."""
    matrix = checked_payoffs(payoffs)
    rows, columns = matrix.shape
    row, column = np.empty(rows), np.empty(columns)
    tableau, labels = np.empty((rows + 1, padded(columns + 1))), np.empty(rows + columns, dtype=np.int64)
    low, high, size = _solve_and_bound(matrix, tableau, labels, row, column)
    best = MatrixSolution(low / 2 + high / 2, row, column, abs(high - low))
    if best.gap <= TOLERANCE * size:
        return best
    return _recovered(matrix, best)


def _recovered(matrix: Floats, best: MatrixSolution) -> MatrixSolution:
    """Rounding spoilt the answer. Mend it on its own support, or on the game rescaled around its value,
    where rows and columns of very different sizes weigh alike, or with far payoffs cut, or by HiGHS."""
    for attempt in (_on_support, *[_rescaled, _on_support] * 4, _clipped, _by_highs, _on_support):
        with np.errstate(all="ignore"):
            row, column = (mix / mix.sum() for mix in attempt(matrix, best))
            low, high = (row @ matrix).min(), (matrix @ column).max()
        # Each mix stands or falls by itself.
        old_low, old_high = (best.row @ matrix).min(), (matrix @ best.column).max()
        row, low = (row, low) if low > old_low else (best.row, old_low)
        column, high = (column, high) if high < old_high else (best.column, old_high)
        best = MatrixSolution(float(low / 2 + high / 2), row, column, abs(float(high - low)))
        if best.gap <= TOLERANCE * (row @ np.abs(matrix) @ column):
            break
    return best


def _on_support(matrix: Floats, near: MatrixSolution) -> tuple[Floats, Floats]:
    """Correct each mix so that the other side's choices in use pay exactly alike."""

    def levelled(payoffs: Floats, mix: Floats, other: Floats) -> Floats:
        used = payoffs[np.ix_(other > 0, mix > 0)] - near.value
        used /= np.abs(used).max() or 1
        system = np.block([[used, -np.ones((len(used), 1))], [np.ones(used.shape[1]), 0]])
        mix = mix.copy()
        mix[mix > 0] -= np.linalg.lstsq(system, np.append(used @ mix[mix > 0], 0))[0][:-1]
        return np.maximum(mix, 0)

    return levelled(matrix.T, near.row, near.column), levelled(matrix, near.column, near.row)


def _rescaled(matrix: Floats, near: MatrixSolution) -> tuple[Floats, Floats]:
    """A game of value 0 keeps its solutions, reweighted, when rows and columns are scaled."""
    scaled = matrix - near.value
    row, column = np.ones(len(near.row)), np.ones(len(near.column))
    for _ in range(8):
        for weights, axis in ((row, 1), (column, 0)):
            size = np.sqrt(np.abs(scaled).max(axis=axis, keepdims=True))
            size[size == 0] = 1
            scaled /= size
            weights /= size.ravel()
    x, y = _by_simplex(scaled)
    return x * row, y * column


def _clipped(matrix: Floats, near: MatrixSolution) -> tuple[Floats, Floats]:
    """A ruinous choice is still not played when it is less ruinous, and no longer drowns the others."""
    return _by_simplex(np.clip(matrix - near.value, -1e4 * near.gap, 1e4 * near.gap))


def _by_simplex(matrix: Floats) -> tuple[Floats, Floats]:
    x, y = np.empty(matrix.shape[0]), np.empty(matrix.shape[1])
    tableau, labels = np.empty((len(x) + 1, padded(len(y) + 1))), np.empty(len(x) + len(y), dtype=np.int64)
    _solve_and_bound(matrix, tableau, labels, x, y)
    return x, y


def _by_highs(matrix: Floats, _: MatrixSolution) -> tuple[Floats, Floats]:
    return matrix_mixes(matrix / 2)  # halved, so that the range of the payoffs cannot overflow


@kernel
def _solve_and_bound(
    matrix: Floats, tableau: Floats, labels: Ints, row: Floats, column: Floats
) -> tuple[float, float, float]:
    """Find both mixes. Gives what each guarantees, and the mean size of the payoffs that they meet."""
    matrix, tableau, labels, row, column = lean((matrix, tableau, labels, row, column))
    rows, columns = matrix.shape
    for i in range(rows):
        for j in range(columns):
            tableau[i, j] = matrix[i, j] / 2
    simplex(tableau, rows, columns, labels, row, column)
    low, high, size = np.inf, -np.inf, 0.0
    for j in range(columns):
        tableau[0, j] = 0
    for i in range(rows):
        payoff = 0.0
        for j in range(columns):
            payoff += matrix[i, j] * column[j]
            tableau[0, j] += row[i] * matrix[i, j]
            size += row[i] * abs(matrix[i, j]) * column[j]
        high = max(high, payoff)
    for j in range(columns):
        low = min(low, tableau[0, j])
    return low, high, size
