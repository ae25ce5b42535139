"""Our speed against a peer's, on one core. To add a benchmark, write its function and list it here."""

from . import solver
from .measure import Benchmark, Row, Settings

BENCHMARKS = {
    "solver": Benchmark(solver.whole_solves),
    "command": Benchmark(solver.solve_command),
}

__all__ = ["BENCHMARKS", "Benchmark", "Row", "Settings"]
