"""A matrix in square brackets, as Python, NumPy and MATLAB print it."""

import re
from collections.abc import Iterator

from ...rules.errors import InputError, shown
from ..storage.cells import Row
from .matrix import check_size
from .payoffs import not_a_number

_COMMENT = re.compile(r"#.*|^[ \t]*%.*|%[ \t]*[A-Za-z].*", re.MULTILINE)
# These two match what may stand around the brackets, as in `A = np.array([...], dtype=int)`.
_BEFORE = re.compile(r"\s*+(?:\w++\s*+=\s*+)?(?:[\w.]++\(\s*+)?(?=\[)")
_AFTER = re.compile(r"(?:,\s*+\w++=[\w.]++)*+\s*+\)?;?\s*+")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()\n]*)\)")
_FRACTION = re.compile(r"Fraction\((-?\d+), ?(\d+)\)")
_TUPLES = re.compile(r"\s*+(?:\([^()]*+\)\s*+(?:,\s*+|$))++")
_LIST = re.compile(r"\[([^\[\]]*+)\]")
_BETWEEN_LISTS = re.compile(r"[\s,;]*+")
# MATLAB ends a row at a semicolon or a line break, unless `...` continues the line.
_MATLAB_ROW = re.compile(r"(?:\.\.\.[ \t]*\n|\([^()]*+\)|[^;\n])++")
_CELL = re.compile(r"\([^()]*+\)|[^\s,]+")
_EMPTY_CELL = re.compile(r"(?:^|,)\s*+,")
_CUT_UP = re.compile(r"^ *(?:Columns? \d+(?: through \d+)?:?|1\.0+e[-+]\d+ +\*) *$", re.MULTILINE)


def bracketed_rows(text: str) -> list[Row] | None:
    """The rows of cells in a bracketed matrix, or None if the text is not one.

    Raises:
        InputError: If the brackets do not match, a cell is empty, or the printout leaves payoffs out.
    """
    if "[" not in text:
        return None
    text = _COMMENT.sub("", text)
    before = _BEFORE.match(text)
    end = text.rfind("]") + 1
    if not before or not _AFTER.fullmatch(text, end):
        return None
    matrix = _NUMPY_SCALAR.sub(r"\1", text[before.end() : end])
    matrix = _FRACTION.sub(r"\1/\2", matrix)
    first_line = 1 + before[0].count("\n")

    rows, line, counted_to = [], first_line, 0
    for start, row in _row_texts(matrix, first_line):
        line += matrix.count("\n", counted_to, start)
        counted_to = start
        rows.append(Row(line, _cells(row, line)))
        check_size(len(rows), len(rows[-1].cells))
    if not rows:
        raise InputError("the brackets have no payoffs in them. Write them as [[3, -1], [-2, 1]].")
    return rows


def refuse_scaled_or_wrapped(text: str) -> None:
    """Raise InputError for a display that MATLAB has rounded to a common scale, or cut into blocks."""
    if found := _CUT_UP.search(text):
        line = 1 + text.count("\n", 0, found.start())
        raise InputError(
            f"line {line}: {shown(found[0].strip())} shows that MATLAB scaled or cut up the matrix for its "
            "screen. Save it with writematrix, or paste what mat2str gives."
        )


def _row_texts(matrix: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Where each row starts in `matrix`, and its text."""
    inside = matrix[1:-1]
    if _TUPLES.fullmatch(inside):  # NumPy takes a list of tuples for a list of rows.
        inside = inside.replace("(", "[").replace(")", "]")
    if "[" not in inside and "]" not in inside:
        for row in _MATLAB_ROW.finditer(inside):
            if row[0].strip():
                yield 1 + row.start(), re.sub(r"\.\.\.[ \t]*\n", " ", row[0])
        return

    # Rows that were printed one by one have no brackets around them all.
    lists = f" {inside} " if inside.lstrip().startswith("[") else matrix
    stray = _BETWEEN_LISTS.sub("", _LIST.sub("", lists))
    if stray.startswith("..."):
        raise _shortened(first_line)
    if stray:
        raise InputError(
            f"line {first_line}: the matrix that starts here has {shown(stray)} outside its rows. "
            "Check its brackets, and write it as [[3, -1], [-2, 1]]."
        )
    for row in _LIST.finditer(lists):
        yield row.start(), row[1]


def _cells(row: str, line: int) -> list[str]:
    if _EMPTY_CELL.search(row):
        raise not_a_number(line, "")
    cells = _CELL.findall(row)
    if "..." in cells:
        raise _shortened(line)
    return cells


def _shortened(line: int) -> InputError:
    return InputError(f"line {line}: '...' stands for payoffs that NumPy left out. Save it with np.savetxt.")
