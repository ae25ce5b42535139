"""The size of type at which a card fills one page. The page has no script, so its height is estimated.

Lengths are in ems unless they are said to be in points. They follow card.css, and err on the long side.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from rich.cells import cell_len

from ...rules.guide import MoveTable
from .content import Content
from .tables import Table

# In points: what A4 and US Letter have in common inside the margins, and the two kinds of cut-out.
_PAGE_WIDTH, _PAGE_HEIGHT = 538.0, 722.0
_PLAYING_CARD_HEIGHT, _SLIP_HEIGHT = 122.0, 80.0
# In points: the sizes of type to try, from 11.5 down to 4, and the least for which the cut-outs are kept.
_SIZES = [quarters / 4 for quarters in range(46, 15, -1)]
_SMALLEST_WITH_CUT_OUTS = 7.0

# The heights of a line of text, of what a paragraph and a table's row add to their lines, and of a heading.
_LINE, _PARAGRAPH_GAP, _ROW_PADDING, _HEADING = 1.3, 0.3, 0.33, 2.5
_ROW = _LINE + _ROW_PADDING
# The height of the names of a table's columns, when they are turned on their sides.
_TURNED_NAMES = 7
# The widths of an average letter, of a bold one, and of a cell's padding.
_LETTER, _BOLD_LETTER, _CELL_PADDING = 0.465, 0.55, 0.6
# A capital is wider than an average letter by this share.
_CAPITAL_EXTRA = 0.45
# The widths of a range of rolls, of the narrowest and widest column of labels, and of all labels at least.
_NUMBERS_WIDTH = 3.65
_NARROW_LABEL, _WIDE_LABEL, _ALL_LABELS = 5.0, 6.5, 10.0
# The size of the type of the columns' names, and of the table of moves, as shares of the page's.
_NAMES_SCALE, _MOVES_SCALE = 0.85, 0.9
# The share of the list of habits that their conditions take.
_WHEN_SHARE = 0.4
# A table of moves with more columns than this runs across the page.
_MOST_COLUMNS_IN_HALF = 5
# A cell of the table of moves asks for room for at most so many letters, and a few more as padding.
_LONGEST_CELL, _SPARE_LETTERS = 18, 4

MovesPlace = Literal["left", "right", "across"]


class Layout(NamedTuple):
    """How a card is set.

    Attributes:
        size: The size of type, in points.
        upright: Whether the names of the moves fit across their columns. If not, they are turned.
        moves_place: Where the table of moves goes: under one of the two columns of text, or under both.
        cut_outs: Whether there is room for the cut-outs.
    """

    size: float
    upright: bool
    moves_place: MovesPlace
    cut_outs: bool


def lay_out(content: Content) -> Layout:
    """The largest type at which a card fits, with its cut-outs if they leave the type large enough."""
    cut_out_height = _PLAYING_CARD_HEIGHT if content.playing_cards else _SLIP_HEIGHT
    attempts = [(size, True) for size in _SIZES if size >= _SMALLEST_WITH_CUT_OUTS]
    attempts += [(size, False) for size in _SIZES]
    for size, cut_outs in attempts:
        width = _PAGE_WIDTH / size
        if any(_column_width(table, width) < _NUMBERS_WIDTH for table in content.tables):
            continue
        upright = all(_names_fit(table, width) for table in content.tables)
        columns_height, moves_place = _columns_height(content, width)
        height = _top_height(content, width, upright) + columns_height
        room = _PAGE_HEIGHT - cut_out_height if cut_outs else _PAGE_HEIGHT
        if height * size <= room:
            return Layout(size, upright, moves_place, cut_outs)
    return Layout(_SIZES[-1], upright=False, moves_place="right", cut_outs=False)


def label_widths(table: Table) -> list[float]:
    """The width of each of a table's columns of labels."""
    count = len(table.headings)
    full_labels = [line.labels for line in table.lines if len(line.labels) == count]
    widths = []
    for place, heading in enumerate(table.headings):
        # A heading has two lines to stand on, and a label has one.
        letters = max([cell_len(heading) / 2, *(cell_len(labels[place]) for labels in full_labels)])
        is_long = letters * _BOLD_LETTER + _CELL_PADDING > _NARROW_LABEL
        widths.append(max(_WIDE_LABEL if is_long else _NARROW_LABEL, _ALL_LABELS / count))
    return widths


def move_shares(moves: MoveTable) -> list[float]:
    """The share of the width that each column of the table of moves takes."""
    columns = zip(moves.header, *moves.rows, strict=True)
    needs = [min(max(map(cell_len, cells)), _LONGEST_CELL) + _SPARE_LETTERS for cells in columns]
    return [need / sum(needs) for need in needs]


def _column_width(table: Table, width: float) -> float:
    return (width - sum(label_widths(table))) / max(len(table.columns), 1)


def _names_fit(table: Table, width: float) -> bool:
    """Whether each word of the columns' names fits in its column. A line may break after a hyphen."""
    words = [word for name in table.columns for word in name.replace("-", "- ").split()]
    return 0.5 * max(map(cell_len, words), default=0) + 0.3 <= _column_width(table, width)


def _line_count(text: str, width: float) -> int:
    """The lines that a text takes. It wraps at spaces, and breaks only a word longer than a line."""
    room = width / _LETTER
    lines, used = 1, 0.0
    for word in text.split(" "):
        length = cell_len(word) + _CAPITAL_EXTRA * sum(map(str.isupper, word))
        if used > 0 and used + length > room:
            lines, used = lines + 1, 0.0
        breaks = max(math.ceil(length / room) - 1, 0)
        lines += breaks
        used += length - breaks * room + 1
    return lines


def _prose_height(paragraphs: Iterable[str], width: float) -> float:
    return sum(_LINE * _line_count(text, width) + _PARAGRAPH_GAP for text in paragraphs if text)


def _row_height(cells: Sequence[str], widths: Sequence[float]) -> float:
    lines = max(_line_count(cell, width - _CELL_PADDING) for cell, width in zip(cells, widths, strict=True))
    return _LINE * lines + _ROW_PADDING


def _table_height(table: Table, width: float, upright: bool) -> float:
    widths = label_widths(table)
    names = _TURNED_NAMES
    if upright:
        room = _column_width(table, width) / _NAMES_SCALE
        names = _LINE * max((_line_count(name, room) for name in table.columns), default=1)
    # The headings stand beside both the rolls' titles and the columns' names.
    headings = max(
        _line_count(heading, room - 1) for heading, room in zip(table.headings, widths, strict=True)
    )
    head = _ROW + max(names, _LINE * (headings - 1)) + 0.8
    titles = sum(_row_height([section.title], [width]) for section in table.sections if section.title)
    lines = sum(
        _row_height(line.labels, widths if len(line.labels) == len(widths) else [sum(widths)])
        for line in table.lines
    )
    return head + titles + lines


def _top_height(content: Content, width: float, upright: bool) -> float:
    """The height of all that runs across the page, apart from the table of moves."""
    # The name is in type over twice as large, and shares its line with the grades, which are 15 wide.
    name = 2.2 * _line_count(content.name, (width - 15) / 2.4) + 1.8
    paragraphs = [
        content.subtitle,
        content.sheets,
        content.how_to_roll,
        *content.special_rows,
        content.grade_note,
    ]
    tables = sum(_table_height(table, width, upright) for table in content.tables)
    return name + _HEADING + _prose_height(paragraphs, width) + tables


def _columns_height(content: Content, width: float) -> tuple[float, MovesPlace]:
    """The height of the two columns of text with the table of moves, and where that table goes."""
    half = width / 2 - 1
    tells = [
        (f"Cue: {cue} Tell: " if cue else "") + f"{tell} True {truth}." for cue, tell, truth in content.tells
    ]
    left = _habits_height(content, half) + _HEADING + _prose_height([content.tells_note, *tells], half)
    right = _HEADING + _prose_height(map(". ".join, content.rules), half)
    if content.moves is None:
        return max(left, right), "right"
    if len(content.moves.header) > _MOST_COLUMNS_IN_HALF:
        return max(left, right) + _moves_height(content.moves, width), "across"
    moves = _moves_height(content.moves, half)
    return max(min(left, right) + moves, left, right), "left" if left < right else "right"


def _habits_height(content: Content, width: float) -> float:
    if not content.habits:
        return 0
    height = _HEADING + _prose_height([content.habits_note], width)
    for when, play, items in content.habits:
        # An item is never broken, so it counts as one word.
        words = [play, *(item.replace(" ", "_") + "," for item in items)]
        height += _row_height([when, " ".join(words)], [_WHEN_SHARE * width, (1 - _WHEN_SHARE) * width])
    return height


def _moves_height(moves: MoveTable, width: float) -> float:
    widths = [share * width / _MOVES_SCALE for share in move_shares(moves)]
    return _HEADING + _MOVES_SCALE * sum(_row_height(row, widths) for row in (moves.header, *moves.rows))
