"""Our speed against a peer's. To add a benchmark, write its function and list it here."""

from ..reading.bots import why_no_bots
from . import dial, environments, general, matrix, processes, reader, solver, study, training, waits, web
from .measure import Benchmark, Row, Settings

BENCHMARKS = {
    "solver": Benchmark(solver.whole_solves),
    "stalling": Benchmark(solver.stalling_solve),
    "command": Benchmark(solver.solve_command),
    "quantecon": Benchmark(solver.unproved_solve, {"quantecon": "quantecon"}),
    "matrix": Benchmark(matrix.one_stage, {"pyspiel": "open_spiel", "cvxpy": "cvxpy", "ecos": "ecos"}),
    "oshi-zumo": Benchmark(general.oshi_zumo, {"pyspiel": "open_spiel", "cvxpy": "cvxpy", "ecos": "ecos"}),
    "conflict": Benchmark(general.large_conflict),
    "cores": Benchmark(solver.two_cores, pinned=False),
    "growth": Benchmark(solver.growth),
    "start": Benchmark(processes.start_up),
    "first": Benchmark(processes.first_run),
    "waits": Benchmark(waits.waits, pinned=False),
    "training": Benchmark(training.environment_share, {"stable_baselines3": "stable-baselines3"}),
    "dial": Benchmark(dial.calibration),
    "vector": Benchmark(environments.vector_steps),
    "env": Benchmark(environments.single_steps),
    "reader": Benchmark(reader.reader_throws, {"pyspiel": "open_spiel"}, obstacle=why_no_bots),
    "web": Benchmark(web.load, pinned=False),
    "study": Benchmark(study.large_study, pinned=False),
}

__all__ = ["BENCHMARKS", "Benchmark", "Row", "Settings"]
