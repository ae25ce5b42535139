"""A matrix of payoffs, the game that a file holds, and the limit on their size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import InputError

MAX_SIDE = 2000


@dataclass(frozen=True, eq=False)
class Matrix:
    """One player's `payoffs`, with a label for each of the `rows` and `columns`.

    Raises:
        InputError: If the labels do not fit the shape of the payoffs.
    """

    payoffs: NDArray[np.float64]
    rows: tuple[str, ...]
    columns: tuple[str, ...]

    def __post_init__(self) -> None:
        if np.shape(self.payoffs) != (len(self.rows), len(self.columns)):
            raise InputError(
                f"payoffs of shape {np.shape(self.payoffs)} do not fit {len(self.rows)} row labels and "
                f"{len(self.columns)} column labels. Give one label for each row and column."
            )

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Matrix)
            and (self.rows, self.columns) == (other.rows, other.columns)
            and np.array_equal(self.payoffs, other.payoffs)
        )


@dataclass(frozen=True)
class MatrixGame:
    """The game in one file.

    Attributes:
        first: The row player's payoffs.
        second: The column player's, with the same rows and columns, or None if each cell has one number.
        could_be_pairs: Whether cells such as `3,3` were taken for decimals, though they could be pairs.
    """

    first: Matrix
    second: Matrix | None = None
    could_be_pairs: bool = False

    @property
    def constant_sum(self) -> float | None:
        """What the two payoffs add up to in every cell (0 in a zero-sum game), or None if that varies."""
        if self.second is None:
            return 0.0
        first, second = self.first.payoffs, self.second.payoffs
        sums = first + second
        rounding = 4 * np.finfo(float).eps * max(np.abs(first).max(), np.abs(second).max())
        if np.ptp(sums) > rounding:
            return None
        total = float(sums[0, 0])
        return total if abs(total) > rounding else 0.0


def numbered(count: int) -> tuple[str, ...]:
    """The labels "1", "2" and so on, for `count` choices that have none."""
    return tuple(str(number + 1) for number in range(count))


def check_size(height: int, width: int) -> None:
    """Raise InputError if a matrix with so many rows and columns is past the limit."""
    if max(height, width) > MAX_SIDE:
        side = "rows" if height > width else "columns"
        raise InputError(f"more than {MAX_SIDE:,} {side}, which is the limit. Remove some {side}.")
