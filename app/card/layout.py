"""The size of type at which a card fills one page. The page has no script, so its height is estimated.

Lengths are in ems and follow card.css. They err on the long side.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from .tables import Table
from .wording import HabitText

_WIDTH, _HEIGHT = 538.0, 722.0
"""In points: what A4 and US Letter have in common, inside the margins."""
_CUT_OUTS = {"flurry": 122.0, "duelist": 80.0}
_SIZES = [size / 4 for size in range(46, 15, -1)]
_SMALLEST_WITH_CUT_OUTS = 7.0
_LINE, _ROW, _HEADING = 1.3, 1.63, 2.5
_LETTER = 0.465
_NUMBERS = 3.65
"""The width of "01–100"."""


class Content(NamedTuple):
    title: str
    wide: list[str]
    """Paragraphs across the page."""
    tables: list[Table]
    habits: list[HabitText]
    left: list[str]
    right: list[str]
    moves: list[list[str]]
    variant: str


class Layout(NamedTuple):
    size: float
    """In points."""
    upright: bool
    """Whether the columns' names fit across their columns."""
    moves_left: bool
    cut_outs: bool


def lay_out(content: Content) -> Layout:
    for cut_outs in (True, False):
        for size in _SIZES:
            width = _WIDTH / size
            if cut_outs and size < _SMALLEST_WITH_CUT_OUTS:
                break
            if any(_column(table, width) < _NUMBERS for table in content.tables):
                continue
            upright = all(_is_upright(table, width) for table in content.tables)
            height, moves_left = _height(content, width, upright)
            if height * size + _CUT_OUTS[content.variant] * cut_outs <= _HEIGHT:
                return Layout(size, upright, moves_left, cut_outs)
    return Layout(_SIZES[-1], False, False, False)


def label_width(table: Table) -> float:
    return 10.0 if len(table.labels) == 2 else 19.5


def _column(table: Table, width: float) -> float:
    return (width - label_width(table)) / len(_names(table))


def _names(table: Table) -> list[str]:
    return [name for part in table.parts for name in part.columns]


def _is_upright(table: Table, width: float) -> bool:
    longest = max(cell_len(word) for name in _names(table) for word in name.split())
    return 0.5 * longest + 0.3 <= _column(table, width)


def _lines(text: str, width: float) -> int:
    """Wrapped at spaces, with a word broken only if it is longer than a line."""
    room, lines, used = width / _LETTER, 1, -1.0
    for word in text.split(" "):
        length = cell_len(word) + 0.45 * sum(map(str.isupper, word))
        if used >= 0 and used + 1 + length > room:
            lines, used = lines + 1, -1.0
        extra = max(math.ceil(length / room) - 1, 0)
        lines, used = lines + extra, used + 1 + length - extra * room
    return lines


def _prose(texts: Iterable[str], width: float) -> float:
    return sum(_LINE * _lines(text, width) + 0.3 for text in texts)


def _rows(rows: Iterable[Sequence[str]], widths: Sequence[float]) -> float:
    return sum(
        max(map(_lines, row, (width - 0.6 for width in widths))) * _LINE + _ROW - _LINE for row in rows
    )


def _table(table: Table, width: float, upright: bool) -> float:
    names = (
        _LINE * max(_lines(name, _column(table, width) / 0.85) for name in _names(table)) if upright else 7
    )
    lines = [line.labels for section in table.sections for line in section.lines]
    labels = max(_lines(label, label_width(table) / len(table.labels) - 1) for label in table.labels)
    titles = _ROW * len(table.sections) + max(names, _LINE * (labels - 1)) + 0.8
    return titles + sum(_rows([labels], [label_width(table) / len(labels)] * len(labels)) for labels in lines)


def _height(content: Content, width: float, upright: bool) -> tuple[float, bool]:
    """And whether the table of moves goes on the left, as that column is the shorter."""
    half = width / 2 - 1
    left = _prose(content.left, half) + _HEADING * (1 + bool(content.habits))
    habits = [
        (when, " ".join([play, *(item.replace(" ", "_") + "," for item in items)]))
        for when, play, items in content.habits
    ]
    left += _rows(habits, [0.4 * half, 0.6 * half])
    right = _prose(content.right, half) + _HEADING
    shares = [share * half / 0.9 for share in (0.22, 0.31, 0.21, 0.13, 0.13)]
    moves = 0.9 * _rows(content.moves, shares) + _ROW + _HEADING if content.moves else 0
    top = 2.2 * _lines(content.title, (width - 15) / 2.4) + 1.8 + _HEADING + _prose(content.wide, width)
    tables = sum(_table(table, width, upright) for table in content.tables)
    return top + tables + max(min(left, right) + moves, left, right), left < right
