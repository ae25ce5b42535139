"""Payoff matrices as files: tables as people save, type or print them, and Gambit's strategic form."""

from .matrix import MAX_SIDE, Matrix, MatrixGame, numbered
from .reading import read_game, read_matrix
from .writing import matrix_format, write_matrix

__all__ = [
    "MAX_SIDE",
    "Matrix",
    "MatrixGame",
    "matrix_format",
    "numbered",
    "read_game",
    "read_matrix",
    "write_matrix",
]
