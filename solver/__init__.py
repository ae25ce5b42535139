"""Perfect play of a duel, its proof, and best replies. Nothing here knows a game or a move by name.

- For users: `solution`, `stage_game` and `policy_file`.
- For the floors above: `dispatch.method_for` gives a `method.Method`, which solves a duel, replies best to a
  strategy and follows two. Strategies are `mixes`, and a guesser's are numbered by `branches`.
- Worked out from those, in NumPy: `stage`, `costs`, `usage` and `memory`.
- `kernels` is the compiled method, `matrix` solves one-shot games, and `jit` is how both are compiled.
- `plain` is a slow second solver, which checks the first.

docs/explanation/solver.md explains the methods, and docs/reference/glossary.md the terms.
"""

from .matrix import MatrixSolution, solve_matrix
from .solution import Solution, solve
from .stage_game import GuessPlan, StageGame

__all__ = ["GuessPlan", "MatrixSolution", "Solution", "StageGame", "solve", "solve_matrix"]
