"""Matrix games, backward induction and best replies. Nothing here knows a move by name."""

from .matrix import MatrixSolution, solve_matrix
from .solution import Solution, solve
from .stage_game import GuessPlan, StageGame

__all__ = ["GuessPlan", "MatrixSolution", "Solution", "StageGame", "solve", "solve_matrix"]
