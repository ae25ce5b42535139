"""The lines and numbers of a CSV file, as spreadsheets of any country save them."""

import csv
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...rules.errors import InputError

_LINE = re.compile(r".+\n?|\n")
_SEP_LINE = re.compile(r'"?sep=([^\n"])"?[,;\t ]*(?=\n)', re.IGNORECASE)
# The dashes, slashes, spaces and apostrophes that typesetting puts in numbers, each with its plain form.
_SIGNS = str.maketrans("\u2212\u2013\u2010\u2011\u2044\u00a0\u202f\u2009\u2019", "----/   '")
# For each mark, a number whose thousands it could be separating, such as "1,234.5" for the comma.
GROUPED = {
    mark: re.compile(rf"[^\d.,]*[1-9]\d{{0,2}}([{mark}]\d{{3}})+((?![{mark}])[.,]\d*)?[^\d.,]*")
    for mark in ".,' "
}


class Row(NamedTuple):
    """The `cells` of one row, and the number of its `line` in the file."""

    line: int
    cells: list[str]


def declared_separator(text: str) -> tuple[str | None, str]:
    """The separator of a first line such as `sep=;`, if there is one, and the text without it."""
    declared = _SEP_LINE.match(text)
    return (declared[1], text[declared.end() :]) if declared else (None, text)


def csv_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that hold anything, less their last empty cells. Raises InputError for broken quoting."""
    lines = (line[0] for line in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for record in reader:
            cells = list(map(str.strip, record))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}. Look for a quote that is not closed.") from None


@lru_cache(maxsize=2**14)
def number_in(cell: str, mark: str) -> float | None:
    """The finite number, fraction or percentage in a cell whose decimal mark is `mark`, or else None."""
    text = cell if cell.isascii() else cell.translate(_SIGNS)
    try:
        if "/" in text:
            above, below = text.split("/")
            value = _decimal(above, mark) / _decimal(below, mark)
        else:
            value = _decimal(text[:-1], mark) / 100 if text.endswith("%") else _decimal(text, mark)
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) else None


def _decimal(text: str, mark: str) -> float:
    text = text.strip()
    for group in ".,' ":
        if group != mark and group in text[1:] and GROUPED[group].fullmatch(text):
            text = text.replace(group, "")
    value = float(text.replace(",", "."))
    # float() also takes "1_0" and "inf", which are no numbers here.
    if "_" in text or not math.isfinite(value):
        raise ValueError(text)
    return value
