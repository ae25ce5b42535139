"""`solve_matrix` on one stage of the Duelist, against the linear programmes of Nashpy and OpenSpiel."""

from collections.abc import Callable, Iterator
from importlib import import_module

from ...solver.matrix import solve_matrix
from ...solver.solution import solve
from .measure import Row, Settings, Trial, compare, seconds
from .solver import knight_count


def one_stage(settings: Settings) -> Iterator[Row]:
    """A row for each peer, in matrix games solved a second."""
    payoffs = solve(knight_count()).stage().matrix.payoffs
    nashpy, pyspiel = import_module("nashpy"), import_module("pyspiel")
    lp_solver = import_module("open_spiel.python.algorithms.lp_solver")
    # Each peer is given its game ready made, and finds both mixes, as we do.
    game, spiel_game = nashpy.Game(payoffs), pyspiel.create_matrix_game(payoffs.tolist(), (-payoffs).tolist())
    calls = 1 if settings.quick else 20
    ours = _rate(lambda: solve_matrix(payoffs), 200 * calls)
    for peer, work in (
        ("Nashpy's LP", game.linear_program),
        ("OpenSpiel's LP", lambda: lp_solver.solve_zero_sum_matrix_game(spiel_game)),
    ):
        name, theirs = "solve_matrix, one 36x36 stage", _rate(work, calls)
        yield compare(name, ours, peer, theirs, unit="games/s", target=100, settings=settings)


def _rate(work: Callable[[], object], calls: int) -> Trial:
    work()
    return lambda: calls / seconds(lambda: [work() for _ in range(calls)])
