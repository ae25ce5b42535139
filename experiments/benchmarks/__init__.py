"""Our speed against a peer's, on one core. To add a benchmark, write its function and list it here."""

from . import dial, environments, reader, solver, study, web
from .measure import Benchmark, Row, Settings

BENCHMARKS = {
    "solver": Benchmark(solver.whole_solves),
    "command": Benchmark(solver.solve_command),
    "dial": Benchmark(dial.calibration),
    "vector": Benchmark(environments.vector_steps),
    "env": Benchmark(environments.single_steps),
    "reader": Benchmark(reader.reader_throws, {"pyspiel": "open_spiel"}),
    "web": Benchmark(web.load, pinned=False),
    "study": Benchmark(study.large_study, pinned=False),
}

__all__ = ["BENCHMARKS", "Benchmark", "Row", "Settings"]
