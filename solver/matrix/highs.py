"""One stage game by SciPy's HiGHS: the fallback of the compiled solver, and the whole of the plain one."""

from typing import Any

import numpy as np

from ...rules.odds import Floats

_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def _normalised(payoffs: Floats) -> Floats:
    return (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1)


def _lowest_bound(constraints: Floats, columns: int) -> tuple[Floats, Floats]:
    """Minimise the last variable under `constraints @ variables <= 0`.

    The first `columns` variables are a mix, and the rest are free.

    Returns:
        The mix, and the dual value of each constraint.
    """
    # SciPy is slow to import, and most solves never need it.
    from scipy.optimize import linprog

    count, width = constraints.shape
    result: Any = None
    for method, options in (("highs-ds", _TIGHT), ("highs-ipm", _TIGHT), ("highs", {})):
        result = linprog(
            np.eye(1, width, width - 1)[0],
            A_ub=constraints,
            b_ub=np.zeros(count),
            A_eq=(np.arange(width) < columns)[None].astype(float),
            b_eq=[1],
            bounds=[(0, None)] * columns + [(None, None)] * (width - columns),
            method=method,
            options=options,
        )
        if result.success:
            mix = np.maximum(result.x[:columns], 0)
            return mix / mix.sum(), np.maximum(-result.ineqlin.marginals, 0)
    raise ArithmeticError(f"HiGHS could not solve a stage game: {result.message}")


def matrix_mixes(payoffs: Floats) -> tuple[Floats, Floats]:
    """Optimal mixes for the row player, who maximises the `payoffs`, and for the column player.

    Raises:
        ArithmeticError: If HiGHS fails.
    """
    rows, columns = payoffs.shape
    column, row = _lowest_bound(np.hstack([_normalised(payoffs), -np.ones((rows, 1))]), columns)
    return row / row.sum(), column


def guess_mixes(payoffs: Floats, answers: Floats) -> tuple[Floats, Floats]:
    """Optimal mixes when the row player, who maximises the `payoffs`, may first make a guess.

    `answers[guess, answer, column]` is 1 where a column gives that answer to that guess.

    Let best(guess, answer) be the most that any row gets against the columns that give that answer. The
    column player minimises the largest, over the guesses, of best(guess, yes) + best(guess, no). So the
    variables are the column player's mix, then each best(guess, answer), and then that bound.

    Returns:
        The row player's chances as [guess, answer, script], with yes first, and the column player's mix.

    Raises:
        ArithmeticError: If HiGHS fails.
    """
    rows, columns = payoffs.shape
    moves = len(answers)
    branches = answers.reshape(2 * moves, 1, columns)
    # No row gets more than best(guess, answer).
    replies = np.hstack(
        [
            (branches * _normalised(payoffs)).reshape(-1, columns),
            -np.repeat(np.eye(2 * moves), rows, axis=0),
            np.zeros((2 * moves * rows, 1)),
        ]
    )
    # No guess gets more than the bound.
    sums = np.hstack([np.zeros((moves, columns)), np.repeat(np.eye(moves), 2, axis=1), -np.ones((moves, 1))])
    column, duals = _lowest_bound(np.vstack([replies, sums]), columns)

    # The duals are the row player's chances. Rounding aside, both answers to a guess add up alike.
    chances = duals[:-moves].reshape(moves, 2, rows)
    totals = chances.sum(axis=2, keepdims=True)
    named = totals.min(axis=1, keepdims=True)
    return chances / np.where(totals > 0, totals, 1) * named / named.sum(), column
