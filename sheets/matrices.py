"""Payoff matrices as files: CSV as people save it, and Gambit's strategic form."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..rules.errors import InputError, located, shown
from .cells import GROUPED, Row, csv_rows, declared_separator, number_in
from .files import read_text, spreadsheet_text, written_whole

MAX_SIDE = 2000
_MAX_BYTES = 128 * 2**20  # the largest matrix at full precision, with room to spare
_MARGIN = 100  # lines or columns that titles and labels may take

# What a slip of the finger or a failed formula makes of a number.
_BROKEN = re.compile(r"[^\w#]*\d[\W\dOolI]*|[-+]?(?i:nan|inf|infinity|\u221e)|#[A-Z/0]{3,}[!?]?")
_LONE_BROKEN = re.compile(r"\W*\d\S*|[\W\dOolI]+")
_CORNER = re.compile(r"#|id|index|(row|name|label|move|choice|payoff|player)s?|strategy", re.IGNORECASE)
_SUMMARY = re.compile(r"(\w+ )?(totals?|sum|average|mean|(min|max)(imum|ima)?):?", re.IGNORECASE)
_LABEL_MEND = "If it is a label, label both the rows and the columns and leave the corner cell empty."


def numbered(count: int) -> tuple[str, ...]:
    """The labels of choices that have none."""
    return tuple(str(number + 1) for number in range(count))


@dataclass(frozen=True, eq=False)
class Matrix:
    """One player's payoffs, with a label for each row and column."""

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


def read_matrix(path: str | Path) -> Matrix:
    """Read a CSV of payoffs, with or without labels. Unlabelled choices are numbered from 1."""
    text = read_text(Path(path), limit=_MAX_BYTES, what="matrix")
    with located(str(path)):
        separator, text = declared_separator(text)
        # Commas come last, so that a tie goes to the reading in which they are decimal marks.
        separator = separator or max("\t;,", key=lambda candidate: _numbers_split_by(candidate, text))
        rows = []
        for row in csv_rows(text, separator):
            rows.append(row)
            _check_size(len(rows) - _MARGIN, len(row.cells) - _MARGIN)
        header, labels, body = _split_labels(_table(rows))
        _check_size(len(body), len(body[0].cells))
        mark = _decimal_mark(body, separator)
        payoffs = np.array([_payoffs(row, mark) for row in body])
        _refuse_summary(payoffs, labels, f"line {body[-1].line}: the row")
        _refuse_summary(payoffs.T, header, "the column")
    height, width = payoffs.shape
    return Matrix(payoffs, _labels(labels) or numbered(height), _labels(header) or numbered(width))


def _check_size(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        side = "rows" if height > width else "columns"
        raise InputError(f"more than {MAX_SIDE:,} {side}, which is the limit. Remove some {side}.")


def _numbers_split_by(separator: str, text: str) -> tuple[int, int]:
    """How many numbers this separator finds at the start of the text: in rows of payoffs, and in all."""
    in_rows = in_all = 0
    with suppress(InputError):
        for row in csv_rows(text[:200_000], separator):
            numbers = [_is_number(cell) for cell in row.cells[:_MARGIN] if cell]
            in_rows += sum(numbers) if len(numbers) > 1 and all(numbers[1:]) else 0
            in_all += sum(numbers)
    return in_rows, in_all


def _table(rows: list[Row]) -> list[Row]:
    """The rows less the titles above, the notes below and the empty columns to the left."""
    rows = [row for row in rows if not row.cells[0].startswith("# ") or _is_number(row.cells[-1])]
    numeric = [index for index, row in enumerate(rows) if any(map(_is_number, row.cells))]
    if not numeric:
        found = f"line {rows[-1].line} has {shown(rows[-1].cells[-1])} but " if rows else ""
        raise InputError(
            f"{found}the file has no payoffs. Write one row a line, as plain numbers with commas, "
            "semicolons or tabs between them."
        )
    indent = min(next(at for at, cell in enumerate(rows[index].cells) if cell) for index in numeric)
    width = len(rows[numeric[0]].cells)

    def is_prose(row: Row) -> bool:
        return not any(_is_number(cell) or _BROKEN.fullmatch(cell) for cell in row.cells)

    def is_title(row: Row, below: Row) -> bool:
        filled = sum(map(bool, row.cells))
        if not is_prose(row):
            return False
        if len(below.cells) == width and not below.cells[indent] and any(row.cells[: indent + 1]):
            return filled < width - indent  # the next row has the empty corner
        if is_prose(below) and below.line > row.line + 1:
            return True
        return filled == 1 and (len(row.cells) < width or width - indent > 2 or is_prose(below))

    start, end = 0, len(rows)
    while start < numeric[0] and is_title(rows[start], rows[start + 1]):
        start += 1
    # Without a blank line above it, a note cannot be told from a row whose payoffs were forgotten.
    last = numeric[-1]
    notes = rows[last + 1 :]
    if notes and notes[0].line > rows[last].line + 1 and all(map(is_prose, notes)):
        end = last + 1 if all(sum(map(bool, row.cells)) == 1 for row in notes) else end
    while any(any(row.cells[:indent]) for row in rows[start:end]):
        indent -= 1
    return [Row(row.line, row.cells[indent:]) for row in rows[start:end]]


def _split_labels(table: list[Row]) -> tuple[list[str], list[str], list[Row]]:
    """The columns' labels, the rows' labels and the rows of payoffs."""
    top, *below = table
    corner, *heads = top.cells
    if below and (not corner or "\\" in corner):
        has_header = has_labels = True
        if not corner and _like_payoffs([row.cells[0] for row in below], heads):
            raise InputError(
                f"line {top.line}: the first cell is empty, but the numbers beside and below it do not look "
                "like labels. Fill in the payoff or, if they are labels, write row\\column there."
            )
    else:
        has_header = bool(below) and not any(map(_is_number, top.cells))
        side = [(row.line, row.cells[0]) for row in (below if has_header else table)]
        words = [(line, cell) for line, cell in side if not _is_number(cell)]
        has_labels = len(words) == len(side) and len(table[-1].cells) > 1
        if below and _CORNER.fullmatch(corner) and has_header != has_labels:
            raise InputError(
                f"line {top.line}: {shown(corner)} may be a label, or the corner of a table whose labels are "
                "numbers. Rename it if it is a label; empty the cell if it is the corner."
            )
        if has_header:
            _refuse_broken_numbers([(top.line, cell) for cell in top.cells])
        if has_labels:
            _refuse_broken_numbers(side)
        elif words and words[0][1]:
            raise _not_a_number(*words[0], _LABEL_MEND)
        if not has_labels or len(top.cells) == len(table[-1].cells) - 1:  # R writes no corner cell
            heads = top.cells
    rows = below if has_header else table
    body = [Row(row.line, row.cells[has_labels:]) for row in rows]
    width = len(heads if has_header else body[0].cells)
    for row in body:
        if len(row.cells) != width or not width:
            raise InputError(
                f"line {row.line}: {len(row.cells)} payoff(s), but line {top.line} has {width} column(s). "
                "Give every row one number for each column, and delete lines that are not part of the "
                "table. Decimal commas need semicolons between the cells."
            )
    labels = [row.cells[0] for row in rows] if has_labels else []
    if "" in labels or (has_header and "" in heads):
        line = rows[labels.index("")].line if "" in labels else top.line
        raise InputError(f"line {line}: a label is empty. Fill it in.")
    return heads if has_header else [], labels, body


def _like_payoffs(rows: Sequence[str], columns: Sequence[str]) -> bool:
    """Numbers that serve as labels rise on both sides, fall on both, or are the same on both."""
    if not all(map(_is_number, (*rows, *columns))) or (rows == columns and len(set(rows)) == len(rows)):
        return False
    sides = ([number_in(cell, ",") or number_in(cell, ".") or 0 for cell in side] for side in (rows, columns))
    steps = np.concatenate([np.diff(side) for side in sides])
    return not (all(steps > 0) or all(steps < 0))


def _refuse_summary(payoffs: NDArray[np.float64], labels: list[str], place: str) -> None:
    """A spreadsheet's last row of totals would be played as one more choice."""
    if len(labels) > 2 and _SUMMARY.fullmatch(labels[-1]):
        slack = 1e-9 * np.abs(payoffs).max()
        summaries = (summary(payoffs[:-1], axis=0) for summary in (np.sum, np.mean, np.min, np.max))
        if any(np.allclose(payoffs[-1], values, rtol=0.01, atol=slack) for values in summaries):
            raise InputError(
                f"{place} {shown(labels[-1])} sums up the others. Delete it, or rename it if it is a choice."
            )


def _refuse_broken_numbers(labels: list[tuple[int, str]]) -> None:
    """A lone label has no neighbours to vouch for it, so it is held to more."""
    for line, cell in labels:
        if _BROKEN.fullmatch(cell) or (len(labels) == 1 and _LONE_BROKEN.fullmatch(cell)):
            raise _not_a_number(line, cell, _LABEL_MEND)


def _not_a_number(line: int, cell: str, more: str = "") -> InputError:
    fault = f"{shown(cell)} is not a finite number" if cell else "a payoff is missing"
    return InputError(f"line {line}: {fault}. Write one such as 0, -1.5, 2/3 or 40%. {more}".strip())


def _labels(cells: Sequence[str]) -> tuple[str, ...]:
    """Labels less the apostrophe that keeps them as text in a spreadsheet."""
    return tuple(cell[1:] if spreadsheet_text(cell[1:]) == cell else cell for cell in cells)


def _decimal_mark(body: list[Row], separator: str) -> str:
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
    usual = "," if separator == ";" else "."
    for mark in proven or ".,".replace(usual, ""):
        for line, cell in cells_with(mark):
            if doubtful(mark, cell):
                raise InputError(
                    f"line {line}: in {shown(cell)}, '{mark}' may mark decimals or thousands. "
                    "Leave out thousands marks; if these are decimals, add a 0 to the end."
                )
    return usual


def _payoffs(row: Row, mark: str) -> NDArray[np.float64]:
    # Plain numbers, a row at a time: this is what makes a large file quick.
    text = "\0".join(row.cells).replace("\u2212", "-")
    if "_" not in text and (mark == "." or "." not in text):
        with suppress(ValueError):
            values = np.array(text.replace(mark, ".").split("\0"), dtype=float)
            if len(values) == len(row.cells) and np.isfinite(values).all():
                return values
    numbers = [number_in(cell, mark) for cell in row.cells]
    if None in numbers:
        raise _not_a_number(row.line, row.cells[numbers.index(None)])
    return np.array(numbers)


def _is_number(cell: str) -> bool:
    return number_in(cell, ".") is not None or number_in(cell, ",") is not None


def write_matrix(matrix: Matrix, path: str | Path) -> None:
    """Write a `.csv`, or a Gambit `.nfg` of the zero-sum game, whole or not at all."""
    path = Path(path)
    payoffs = np.asarray(matrix.payoffs, dtype=float) + 0.0  # no -0.0
    if not payoffs.size or not np.isfinite(payoffs).all():
        raise InputError(f"{path}: the matrix is empty or not finite. Give every cell a finite number.")
    if matrix_format(path) == ".csv":
        # Excel needs a byte-order mark to read UTF-8; other tools are better off without one.
        plain = all(label.isascii() for label in (*matrix.rows, *matrix.columns))
        with written_whole(path, encoding="utf-8" if plain else "utf-8-sig") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
            corner = "row\\column" if _like_payoffs(matrix.rows, matrix.columns) else ""
            writer.writerow([corner, *map(spreadsheet_text, matrix.columns)])
            for label, row in zip(matrix.rows, payoffs, strict=True):
                writer.writerow([spreadsheet_text(label), *row.tolist()])
    else:
        # Counts of choices rather than labels, which OpenSpiel cannot read. The row changes fastest.
        with written_whole(path) as file:
            height, width = payoffs.shape
            file.write(f'NFG 1 R "Zero-sum game" {{ "Row" "Column" }} {{ {height} {width} }}\n\n')
            for column in payoffs.T:
                pairs = " ".join(f"{value!r} {0.0 - value!r}" for value in column.tolist())
                file.write(pairs.replace("e+", "e") + "\n")


def matrix_format(path: Path) -> str:
    if path.suffix.lower() not in (".csv", ".nfg"):
        raise InputError(f"{path}: a matrix is written as CSV or for Gambit. End the name in .csv or .nfg.")
    return path.suffix.lower()
