"""Zero-sum matrix games, each answer with its proof.

For any mixes x and y of a game M, min(x M) <= value <= max(M y). The **gap** between those bounds needs no
trust in whatever found the mixes. The simplex method is tried first, and other ways if its gap is too large.
"""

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
    """The answer to a zero-sum game."""

    value: float
    """The row player's expected payoff."""
    row: Floats
    """The row player's mix."""
    column: Floats
    """The column player's mix."""
    gap: float
    """The best payoff against `column`, less the worst against `row`: 0 for an exact answer."""


def checked_payoffs(payoffs: ArrayLike) -> Floats:
    """The `payoffs` as a matrix of floats.

    Raises:
        InputError: If they are not a matrix of finite real numbers, or it is empty or too large.
    """
    try:
        if np.iscomplexobj(payoffs):  # NumPy would only warn.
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
    """Solve a zero-sum game.

    Args:
        payoffs: Rows of numbers. The row player maximises them, and the column player minimises them.

    Returns:
        The value, both optimal mixes, and the gap that proves them.

    Raises:
        InputError: If the payoffs are not a matrix of finite real numbers, or it is empty or too large.
    """
    matrix = checked_payoffs(payoffs)
    row, column = np.empty(matrix.shape[0]), np.empty(matrix.shape[1])
    low, high, size = _solve_and_bound(matrix, *_simplex_room(matrix), row, column)
    best = MatrixSolution(low / 2 + high / 2, row, column, abs(high - low))
    if best.gap <= TOLERANCE * size:
        return best
    return _recovered(matrix, best)


def _recovered(matrix: Floats, best: MatrixSolution) -> MatrixSolution:
    """Improve on an answer, `best`, that rounding has spoilt. Each attempt starts from the best so far."""
    for attempt in (_on_support, *[_rescaled, _on_support] * 4, _clipped, _by_highs, _on_support):
        with np.errstate(all="ignore"):
            row, column = (mix / mix.sum() for mix in attempt(matrix, best))
            low, high = (row @ matrix).min(), (matrix @ column).max()
        # Each side's new mix is kept only if it guarantees more than its old one.
        old_low, old_high = (best.row @ matrix).min(), (matrix @ best.column).max()
        row, low = (row, low) if low > old_low else (best.row, old_low)
        column, high = (column, high) if high < old_high else (best.column, old_high)
        best = MatrixSolution(float(low / 2 + high / 2), row, column, abs(float(high - low)))
        if best.gap <= TOLERANCE * (row @ np.abs(matrix) @ column):
            break
    return best


def _on_support(matrix: Floats, near: MatrixSolution) -> tuple[Floats, Floats]:
    """Correct each mix so that the other side's choices in use pay exactly alike."""

    def equalized(payoffs: Floats, mix: Floats, other: Floats) -> Floats:
        used = payoffs[np.ix_(other > 0, mix > 0)] - near.value
        used /= np.abs(used).max() or 1
        system = np.block([[used, -np.ones((len(used), 1))], [np.ones(used.shape[1]), 0]])
        mix = mix.copy()
        mix[mix > 0] -= np.linalg.lstsq(system, np.append(used @ mix[mix > 0], 0))[0][:-1]
        return np.maximum(mix, 0)

    return equalized(matrix.T, near.row, near.column), equalized(matrix, near.column, near.row)


def _rescaled(matrix: Floats, near: MatrixSolution) -> tuple[Floats, Floats]:
    """Solve the game with its rows and columns brought to one size, by Ruiz's equilibration.

    The value is taken off first, since a game of value 0 keeps its solutions, reweighted, under such scaling.
    """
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
    """Solve the game with its far payoffs clipped. A ruinous choice stays unplayed, and hides no others."""
    return _by_simplex(np.clip(matrix - near.value, -1e4 * near.gap, 1e4 * near.gap))


def _by_simplex(matrix: Floats) -> tuple[Floats, Floats]:
    row, column = np.empty(matrix.shape[0]), np.empty(matrix.shape[1])
    _solve_and_bound(matrix, *_simplex_room(matrix), row, column)
    return row, column


def _simplex_room(matrix: Floats) -> tuple[Floats, Ints]:
    """A tableau and labels for this game."""
    rows, columns = matrix.shape
    return np.empty((rows + 1, padded(columns + 1))), np.empty(rows + columns, dtype=np.int64)


def _by_highs(matrix: Floats, _: MatrixSolution) -> tuple[Floats, Floats]:
    # The payoffs are halved, so that their range cannot overflow.
    return matrix_mixes(matrix / 2)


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

    # The tableau's first row is now used to add up what `row` gets against each column.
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
