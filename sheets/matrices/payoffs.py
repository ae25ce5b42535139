"""The payoffs in a table's cells: one number each, or a pair as textbooks write them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import InputError, shown
from ..storage.cells import GROUPED, Row, number_in

# Tells a cell of payoffs from a label or a title. It is `is_number` or `is_pair`.
IsPayoff = Callable[[str], bool]

# What a slip of the finger or a failed formula makes of a number.
_BROKEN = re.compile(r"[^\w#]*\d[\W\dOolI]*|[-+]?(?i:nan|inf|infinity|\u221e)|#[A-Z/0]{3,}[!?]?")
# Nobody starts a payoff with a spare zero, so 0,05 is a decimal and no pair.
_SPARE_ZERO = re.compile(r"0\d")


def is_number(cell: str) -> bool:
    """Whether the cell holds one finite number, with either decimal mark."""
    return number_in(cell, ".") is not None or number_in(cell, ",") is not None


def is_pair(cell: str) -> bool:
    """Whether the cell holds both players' payoffs, as in `3,-1` or `(3, -1)`."""
    return _pair_in(cell) is not None


def is_broken_number(cell: str) -> bool:
    """Whether the cell looks like a number gone wrong, such as `1O`, `nan` or `#DIV/0!`."""
    return _BROKEN.fullmatch(cell) is not None


def not_a_number(line: int, cell: str, advice: str = "") -> InputError:
    """The error for a `cell` on this `line` that should be a number, with any further `advice`."""
    fault = f"{shown(cell)} is not a finite number" if cell else "a payoff is missing"
    return InputError(f"line {line}: {fault}. Write one such as 0, -1.5, 2/3 or 40%. {advice}".strip())


def read_numbers(body: list[Row], usual_mark: str) -> NDArray[np.float64]:
    """The number in each cell, as [row, column].

    Args:
        body: Rows of equal length, without labels.
        usual_mark: The decimal mark, if no cell shows which it is.

    Raises:
        InputError: If a cell is no finite number, or its mark could be for decimals or for thousands.
    """
    mark = _decimal_mark(body, usual_mark)
    return np.array([row_of_numbers(row, mark) for row in body])


def row_of_numbers(row: Row, mark: str) -> NDArray[np.float64]:
    """The numbers in a row whose decimal mark is `mark`. Raises InputError for a cell that has none."""
    # NumPy converts a whole row of plain numbers at once, which is what makes a large file quick.
    text = "\0".join(row.cells).replace("\u2212", "-")
    if "_" not in text and (mark == "." or "." not in text):
        with suppress(ValueError):
            values = np.array(text.replace(mark, ".").split("\0"), dtype=float)
            if len(values) == len(row.cells) and np.isfinite(values).all():
                return values
    numbers = [number_in(cell, mark) for cell in row.cells]
    if None in numbers:
        raise not_a_number(row.line, row.cells[numbers.index(None)])
    return np.array(numbers)


def read_pairs(body: list[Row]) -> NDArray[np.float64]:
    """The pair in each cell, as [player, row, column]. Raises InputError for a cell that has none."""
    rows = []
    for row in body:
        pairs = [_pair_in(cell) for cell in row.cells]
        if None in pairs:
            raise InputError(
                f"line {row.line}: {shown(row.cells[pairs.index(None)])} is not a pair of payoffs. "
                "Write the row player's and then the column player's in every cell, as in (3, -1)."
            )
        rows.append(np.array(pairs))
    return np.moveaxis(np.array(rows), -1, 0)


def _pair_in(cell: str) -> tuple[float, float] | None:
    between, mark = ",", "."
    if cell.startswith("(") and cell.endswith(")"):
        cell = cell[1:-1]
        if ";" in cell:  # This leaves the comma free to be a decimal mark, as in (0,5; 1).
            between, mark = ";", ","
    parts = [part.strip() for part in cell.split(between)]
    if len(parts) != 2 or any(" " in part or _SPARE_ZERO.match(part) for part in parts):
        return None
    first, second = (number_in(part, "." if "." in part else mark) for part in parts)
    return None if first is None or second is None else (first, second)


def _decimal_mark(body: list[Row], usual: str) -> str:
    """Which mark is the decimal one in a cell like 1,234, going by the other cells."""
    texts = ["".join(row.cells) for row in body]

    def cells_with(mark: str) -> Iterator[tuple[int, str]]:
        rows = (row for row, text in zip(body, texts, strict=True) if mark in text)
        return ((row.line, cell) for row in rows for cell in row.cells if mark in cell)

    def doubtful(mark: str, cell: str) -> bool:
        return any(GROUPED[mark].fullmatch(part) for part in cell.split("/"))

    proven = [mark for mark in ".," if any(not doubtful(mark, cell) for _, cell in cells_with(mark))]
    if len(proven) == 1:
        return proven[0]
    # With no proof, the usual mark is the decimal one and the other is in doubt. With both, either is.
    for mark in proven or ".,".replace(usual, ""):
        for line, cell in cells_with(mark):
            if doubtful(mark, cell):
                raise InputError(
                    f"line {line}: in {shown(cell)}, '{mark}' may mark decimals or thousands. "
                    "Leave out thousands marks; if these are decimals, add a 0 to the end."
                )
    return usual
