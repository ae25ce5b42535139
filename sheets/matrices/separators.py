"""Splitting a table's text into cells, by whichever separator finds its payoffs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...rules.errors import InputError
from ..storage.cells import Row, csv_rows, declared_separator
from .matrix import check_size
from .payoffs import IsPayoff, is_broken_number, is_pair

SPACE = " "
_MARGIN = 100  # Titles and labels may take so many lines or columns beyond the limit on payoffs.
_SAMPLE = 200_000  # The separator is chosen on so many characters.

_BLANKS = re.compile(r"[^\S\n]+")
_COMMENT = re.compile(r"^[^\S\n]*[#%].*", re.MULTILINE)
_QUOTED_OR_BRACKETED = re.compile(r'"[^"]*"|(\([^()"\n]{1,80}\))')


class Fit(NamedTuple):
    """How well a separator suits a text. A row of payoffs has two cells or more, and at most one label.

    Attributes:
        in_rows: The payoffs that it finds in rows of payoffs.
        in_all: The payoffs that it finds anywhere.
        rows: The rows of payoffs that it finds.
        wide_rows: Those of them that have two payoffs or more.
    """

    in_rows: int
    in_all: int
    rows: int
    wide_rows: int


def choose_separator(text: str, is_payoff: IsPayoff, *, spaces: bool) -> tuple[str, Fit]:
    """The separator that the text declares, or else the one that finds most payoffs, and its fit.

    Args:
        text: The whole file.
        is_payoff: Which cells count as payoffs.
        spaces: Whether spaces may separate cells. Where they may not, `1 200` is one number.
    """
    declared, sample = declared_separator(text[:_SAMPLE])
    # Commas come last, so that a tie goes to the reading in which they are decimal marks.
    fits = {separator: _fit(sample, separator, is_payoff) for separator in declared or "\t;,"}
    best = max(fits, key=fits.__getitem__)
    fit = fits[best]
    if spaces and not declared and not fit.wide_rows:
        spaced = _fit(sample, SPACE, is_payoff)
        # `Plan 1;5` is a label and one payoff. But the comma of `up 3 0,5` is more likely a decimal mark.
        rows_needed = max(fit.rows, 1) if best == "," else fit.rows + 1
        if spaced.wide_rows >= rows_needed or (spaced.rows and not fit.in_all):
            return SPACE, spaced
    return best, fit


def split_cells(text: str, separator: str, is_payoff: IsPayoff) -> list[Row]:
    """The text's rows. Raises InputError as soon as they are past the limit on size."""
    rows = []
    for row in _rows(declared_separator(text)[1], separator, is_payoff):
        rows.append(row)
        check_size(len(rows) - _MARGIN, len(row.cells) - _MARGIN)
    return _with_sentences_whole(rows, is_payoff) if separator == SPACE else rows


def _rows(text: str, separator: str, is_payoff: IsPayoff) -> Iterator[Row]:
    if separator == SPACE:
        text = _BLANKS.sub(SPACE, _COMMENT.sub("", text))
    if is_payoff is is_pair:
        # Quotes keep (3, -1) in one cell, whatever the separator.
        text = _QUOTED_OR_BRACKETED.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], text)
        if separator == SPACE:
            text = text.replace(", ", ",")
    return csv_rows(text, separator)


def _fit(sample: str, separator: str, is_payoff: IsPayoff) -> Fit:
    in_all = 0
    widths = []
    with suppress(InputError):
        for row in _rows(sample, separator, is_payoff):
            cells = [cell for cell in row.cells[:_MARGIN] if cell]
            if separator == SPACE and any(cell.endswith((",", ";")) for cell in cells):
                continue  # In `1, 2` the space only follows the real separator.
            payoffs = [is_payoff(cell) for cell in cells]
            in_all += sum(payoffs)
            if len(payoffs) > 1 and all(payoffs[1:]):
                widths.append(sum(payoffs))
    return Fit(sum(widths), in_all, len(widths), sum(width > 1 for width in widths))


def _with_sentences_whole(rows: list[Row], is_payoff: IsPayoff) -> list[Row]:
    """Spaces also split titles and notes into words. This makes each of them one cell again."""
    worded = [not any(is_payoff(cell) or is_broken_number(cell) for cell in row.cells) for row in rows]
    if all(worded):
        return rows
    first = worded.index(False)
    top = rows[first]
    # The line just above the payoffs is the header, if it has a word for each column.
    header_widths = (len(top.cells), sum(map(is_payoff, top.cells)))
    for index, row in enumerate(rows):
        is_header = index == first - 1 and len(row.cells) in header_widths
        if worded[index] and not is_header:
            rows[index] = Row(row.line, [SPACE.join(row.cells)])
    return rows
