"""Writing a matrix as a CSV file or for Gambit."""

import csv
from pathlib import Path

import numpy as np

from ...rules.errors import InputError
from ..storage.files import spreadsheet_text, written_whole
from .labels import like_payoffs
from .matrix import Matrix
from .nfg import write_nfg


def write_matrix(matrix: Matrix, path: str | Path) -> None:
    """Write a matrix, whole or not at all.

    Args:
        matrix: The row player's payoffs.
        path: A name that ends in `.csv`, or in `.nfg` for the zero-sum game in Gambit's format.

    Raises:
        InputError: If the matrix is empty or not finite, or the file cannot be written under that name.
    """
    path = Path(path)
    payoffs = np.asarray(matrix.payoffs, dtype=float) + 0.0  # Adding 0 turns -0.0 into 0.0.
    if not payoffs.size or not np.isfinite(payoffs).all():
        raise InputError(f"{path}: the matrix is empty or not finite. Give every cell a finite number.")
    if matrix_format(path) == ".nfg":
        with written_whole(path) as file:
            write_nfg(payoffs, file)
        return

    # Excel needs a byte-order mark to read UTF-8; other tools are better off without one.
    is_ascii = all(label.isascii() for label in (*matrix.rows, *matrix.columns))
    with written_whole(path, encoding="utf-8" if is_ascii else "utf-8-sig") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        corner = "row\\column" if like_payoffs(matrix.rows, matrix.columns) else ""
        writer.writerow([corner, *map(spreadsheet_text, matrix.columns)])
        for label, row in zip(matrix.rows, payoffs, strict=True):
            writer.writerow([spreadsheet_text(label), *row.tolist()])


def matrix_format(path: Path) -> str:
    """The format in which `path` would be written, ".csv" or ".nfg". Raises InputError for another name."""
    if path.suffix.lower() not in (".csv", ".nfg"):
        raise InputError(f"{path}: a matrix is written as CSV or for Gambit. End the name in .csv or .nfg.")
    return path.suffix.lower()
