"""Finding the table among a file's titles, notes and empty columns."""

from ...rules.errors import InputError, shown
from ..storage.cells import Row
from .payoffs import IsPayoff, is_broken_number


def find_table(rows: list[Row], is_payoff: IsPayoff) -> list[Row]:
    """The rows less the comments, the titles above, the notes below and the empty columns to the left.

    Raises:
        InputError: If no cell is one that `is_payoff` accepts.
    """
    rows = [row for row in rows if not row.cells[0].startswith("# ") or is_payoff(row.cells[-1])]
    with_payoffs = [index for index, row in enumerate(rows) if any(map(is_payoff, row.cells))]
    if not with_payoffs:
        found = f"line {rows[-1].line} has {shown(rows[-1].cells[-1])} but " if rows else ""
        raise InputError(
            f"{found}the file has no payoffs. Write one row a line, as plain numbers with commas, "
            "semicolons or tabs between them. Spaces will do if the name does not end in .csv; then a "
            "label of several words needs quotes."
        )
    first, last = with_payoffs[0], with_payoffs[-1]
    indent = min(_empty_cells_before(rows[index]) for index in with_payoffs)
    width = len(rows[first].cells)

    def is_prose(row: Row) -> bool:
        return not any(is_payoff(cell) or is_broken_number(cell) for cell in row.cells)

    def is_title(row: Row, below: Row) -> bool:
        if not is_prose(row):
            return False
        below_has_empty_corner = len(below.cells) == width and not below.cells[indent]
        if below_has_empty_corner and any(row.cells[: indent + 1]):
            return _filled_cells(row) < width - indent
        if is_prose(below) and below.line > row.line + 1:
            return True
        return _filled_cells(row) == 1 and (len(row.cells) < width or width - indent > 2 or is_prose(below))

    start = 0
    while start < first and is_title(rows[start], rows[start + 1]):
        start += 1

    # Without a blank line above it, a note cannot be told from a row whose payoffs were forgotten.
    notes = rows[last + 1 :]
    set_apart = bool(notes) and notes[0].line > rows[last].line + 1
    are_notes = set_apart and all(is_prose(row) and _filled_cells(row) == 1 for row in notes)
    table = rows[start : last + 1] if are_notes else rows[start:]

    margin = min(map(_empty_cells_before, table))
    return [Row(row.line, row.cells[margin:]) for row in table]


def _filled_cells(row: Row) -> int:
    return sum(map(bool, row.cells))


def _empty_cells_before(row: Row) -> int:
    return next(place for place, cell in enumerate(row.cells) if cell)
