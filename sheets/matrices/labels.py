"""Telling a table's labels from its payoffs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import InputError, shown
from ..storage.cells import Row, number_in
from ..storage.files import spreadsheet_text
from .matrix import Matrix, numbered
from .payoffs import IsPayoff, is_broken_number, is_number, not_a_number

_LONE_BROKEN = re.compile(r"\W*\d\S*|[\W\dOolI]+")
_CORNER = re.compile(r"#|id|index|(row|name|label|move|choice|payoff|player)s?|strategy", re.IGNORECASE)
_SUMMARY = re.compile(r"(\w+ )?(totals?|sum|average|mean|(min|max)(imum|ima)?):?", re.IGNORECASE)
_LABEL_ADVICE = "If it is a label, label both the rows and the columns and leave the corner cell empty."


class Labelled(NamedTuple):
    """A table's `body` of payoff cells, and the labels of its `rows` and `columns`, empty if it has none."""

    body: list[Row]
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()

    def matrix(self, payoffs: NDArray[np.float64]) -> Matrix:
        """These labels on the `payoffs` read from the body. Raises InputError for a line of totals."""
        _refuse_summary(payoffs, self.rows, f"line {self.body[-1].line}: the row")
        _refuse_summary(payoffs.T, self.columns, "the column")
        height, width = payoffs.shape
        rows = tuple(map(_without_apostrophe, self.rows))
        columns = tuple(map(_without_apostrophe, self.columns))
        return Matrix(payoffs, rows or numbered(height), columns or numbered(width))


def split_labels(table: list[Row], is_payoff: IsPayoff) -> Labelled:
    """Take the labels off a table, in which `is_payoff` accepts the cells of payoffs.

    Raises:
        InputError: If a row has another length, or a cell could be either a label or a payoff.
    """
    top, *below = table
    corner, *heads = top.cells
    if below and (not corner or "\\" in corner):
        has_header = has_labels = True
        if not corner and like_payoffs([row.cells[0] for row in below], heads):
            raise InputError(
                f"line {top.line}: the first cell is empty, but the numbers beside and below it do not look "
                "like labels. Fill in the payoff or, if they are labels, write row\\column there."
            )
    else:
        has_header, has_labels = _labelled_sides(table, is_payoff)
        lacks_corner = len(top.cells) == len(table[-1].cells) - 1  # R and pandas write no corner cell.
        if not has_labels or lacks_corner:
            heads = top.cells

    rows = below if has_header else table
    labels = [row.cells[0] for row in rows] if has_labels else []
    body = [Row(row.line, row.cells[1:]) for row in rows] if has_labels else rows
    check_widths(body, len(heads if has_header else body[0].cells), top.line)
    if "" in labels or (has_header and "" in heads):
        line = rows[labels.index("")].line if "" in labels else top.line
        raise InputError(f"line {line}: a label is empty. Fill it in.")
    return Labelled(body, labels, heads if has_header else ())


def check_widths(body: list[Row], width: int, top_line: int) -> None:
    """Raise InputError unless each row of the `body` has the `width` that was found on `top_line`."""
    for row in body:
        if len(row.cells) != width or not width:
            raise InputError(
                f"line {row.line}: {len(row.cells)} payoff(s), but line {top_line} has {width} column(s). "
                "Give every row one number for each column, and delete lines that are not part of the "
                "table. Decimal commas need semicolons between the cells, and pairs need round brackets."
            )


def like_payoffs(rows: Sequence[str], columns: Sequence[str]) -> bool:
    """Whether these labels would pass for payoffs.

    Numbers that serve as labels rise on both sides, fall on both, or are the same on both.
    """
    if not all(map(is_number, (*rows, *columns))):
        return False
    if rows == columns and len(set(rows)) == len(rows):
        return False
    sides = ([number_in(cell, ",") or number_in(cell, ".") or 0 for cell in side] for side in (rows, columns))
    steps = np.concatenate([np.diff(side) for side in sides])
    return not (all(steps > 0) or all(steps < 0))


def _labelled_sides(table: list[Row], is_payoff: IsPayoff) -> tuple[bool, bool]:
    """Whether the columns have labels, and whether the rows do, where no corner cell tells."""
    top, *below = table
    has_header = bool(below) and not any(map(is_payoff, top.cells))
    side = [(row.line, row.cells[0]) for row in (below if has_header else table)]
    words = [(line, cell) for line, cell in side if not is_payoff(cell)]
    has_labels = len(words) == len(side) and len(table[-1].cells) > 1
    if below and _CORNER.fullmatch(top.cells[0]) and has_header != has_labels:
        raise InputError(
            f"line {top.line}: {shown(top.cells[0])} may be a label, or the corner of a table whose labels "
            "are numbers. Rename it if it is a label; empty the cell if it is the corner."
        )
    if has_header:
        _refuse_broken_numbers([(top.line, cell) for cell in top.cells])
    if has_labels:
        _refuse_broken_numbers(side)
    elif words and words[0][1]:
        raise not_a_number(*words[0], _LABEL_ADVICE)
    return has_header, has_labels


def _refuse_broken_numbers(labels: list[tuple[int, str]]) -> None:
    # With no other labels beside it, a lone label such as `1x` is more likely a mistyped payoff.
    for line, cell in labels:
        if is_broken_number(cell) or (len(labels) == 1 and _LONE_BROKEN.fullmatch(cell)):
            raise not_a_number(line, cell, _LABEL_ADVICE)


def _refuse_summary(payoffs: NDArray[np.float64], labels: Sequence[str], place: str) -> None:
    """A spreadsheet's last row of totals would be played as one more choice."""
    if len(labels) > 2 and _SUMMARY.fullmatch(labels[-1]):
        slack = 1e-9 * np.abs(payoffs).max()
        summaries = (summary(payoffs[:-1], axis=0) for summary in (np.sum, np.mean, np.min, np.max))
        if any(np.allclose(payoffs[-1], values, rtol=0.01, atol=slack) for values in summaries):
            raise InputError(
                f"{place} {shown(labels[-1])} sums up the others. Delete it, or rename it if it is a choice."
            )


def _without_apostrophe(label: str) -> str:
    """A label less the apostrophe that keeps it as text in a spreadsheet."""
    return label[1:] if spreadsheet_text(label[1:]) == label else label
