"""Reading a matrix file: which of the formats it is, and whether its cells are numbers or pairs."""

import logging
import re
from pathlib import Path

from ...rules.errors import InputError, located
from ..storage.files import read_text
from .brackets import bracketed_rows, refuse_scaled_or_wrapped
from .labels import Labelled, check_widths, split_labels
from .layout import find_table
from .matrix import Matrix, MatrixGame, check_size
from .nfg import is_nfg, read_nfg
from .payoffs import IsPayoff, is_number, is_pair, read_numbers, read_pairs
from .separators import choose_separator, split_cells

# This holds the largest matrix at full precision. A .nfg has two numbers a cell, and so gets twice as much.
_MAX_BYTES = 128 * 2**20
_MATLAB_HEADING = re.compile(r"\A(\s*+)\w++ =(?= *\n)")


def read_matrix(path: str | Path, *, pairs: bool | None = None) -> Matrix:
    """Read the row player's payoffs in a zero-sum or constant-sum game.

    Args:
        path: A table, a matrix in square brackets, or a Gambit `.nfg` file.
        pairs: As for `read_game`. If it is None and the cells could be either, a warning is logged.

    Returns:
        The payoffs and their labels. Unlabelled choices are numbered from 1.

    Raises:
        InputError: If the file cannot be read, or holds a game that one matrix does not describe.
    """
    game = read_game(path, pairs=pairs)
    if game.constant_sum is None:
        raise InputError(
            f"{path}: it has both players' payoffs, and they do not add up to a constant. "
            "Read it with read_game."
        )
    if game.could_be_pairs:
        logging.getLogger(__name__).warning(
            "Warning: %s: its commas were read as decimal marks. If each cell is a pair of payoffs, use "
            "read_game with pairs=True; if not, say pairs=False.",
            path,
        )
    return game.first


def read_game(path: str | Path, *, pairs: bool | None = None) -> MatrixGame:
    """Read a two-player game, with the column player's payoffs too if the file gives them.

    Args:
        path: A table, a matrix in square brackets, or a Gambit `.nfg` file.
        pairs: Whether a table's cells hold both players' payoffs, as in `3,-1`. If None, they do only
            where they cannot all be numbers.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.
    """
    suffix = Path(path).suffix.lower()
    text = read_text(Path(path), limit=2 * _MAX_BYTES if suffix == ".nfg" else _MAX_BYTES, what="matrix")
    with located(str(path)):
        if suffix == ".nfg" or is_nfg(text):
            return read_nfg(text)
        if rows := bracketed_rows(text):
            check_widths(rows, len(rows[0].cells), rows[0].line)
            if pairs is None:
                pairs = is_pair(rows[0].cells[0])
            return _game_of_pairs(Labelled(rows)) if pairs else _game_of_numbers(Labelled(rows), ".")
        spaces = suffix != ".csv"
        if spaces:
            refuse_scaled_or_wrapped(text)
            text = _MATLAB_HEADING.sub(r"\1", text)
        return _read_table(text, pairs, spaces)


def _read_table(text: str, pairs: bool | None, spaces: bool) -> MatrixGame:
    if pairs:
        separator, _ = choose_separator(text, is_pair, spaces=spaces)
        return _game_of_pairs(_table(text, separator, is_pair))

    separator, as_numbers = choose_separator(text, is_number, spaces=spaces)
    try:
        table = _table(text, separator, is_number)
        game = _game_of_numbers(table, "," if separator == ";" else ".")
    except InputError:
        # Cells are taken for pairs unasked only if some pair, such as `3,-1`, cannot be a number.
        if pairs is None and _has_plain_pairs(text, spaces, as_numbers.rows):
            return _read_table(text, True, spaces)
        raise
    could_be_pairs = pairs is None and all(is_pair(cell) for row in table.body for cell in row.cells)
    return MatrixGame(game.first, could_be_pairs=could_be_pairs)


def _has_plain_pairs(text: str, spaces: bool, rows_of_numbers: int) -> bool:
    separator, as_pairs = choose_separator(text, is_pair, spaces=spaces)
    # Labels may be pairs too, as in Colonel Blotto, but then numbers fill more rows than pairs do.
    if as_pairs.rows == 0 or as_pairs.rows == 1 < rows_of_numbers:
        return False
    cells = (cell for row in split_cells(text, separator, is_pair) for cell in row.cells)
    return any(is_pair(cell) and not is_number(cell) for cell in cells)


def _table(text: str, separator: str, is_payoff: IsPayoff) -> Labelled:
    rows = split_cells(text, separator, is_payoff)
    table = split_labels(find_table(rows, is_payoff), is_payoff)
    check_size(len(table.body), len(table.body[0].cells))
    return table


def _game_of_numbers(table: Labelled, usual_mark: str) -> MatrixGame:
    return MatrixGame(table.matrix(read_numbers(table.body, usual_mark)))


def _game_of_pairs(table: Labelled) -> MatrixGame:
    first, second = read_pairs(table.body)
    return MatrixGame(table.matrix(first), table.matrix(second))
