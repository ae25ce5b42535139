"""Games of one simultaneous choice, given as matrices.

`zero_sum` solves any zero-sum game and checks the answer. It uses the compiled `simplex` method, and
SciPy's `highs` when that fails. `general_sum` finds the equilibria of games that need not be zero-sum.
"""

from .zero_sum import MatrixSolution, solve_matrix

__all__ = ["MatrixSolution", "solve_matrix"]
