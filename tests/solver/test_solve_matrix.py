import json

import numpy as np
import pytest
from solver_cases import DATA

from touche import InputError
from touche.solver import solve_matrix
from touche.solver.matrix import zero_sum as matrix_module

HARD = json.loads((DATA / "matrices.json").read_text(encoding="utf-8"))
SCALES = [1e-9, 1e-6, 1e-3, 1, 1e3, 1e6, 1e9]


def proved(payoffs, slack=1e-10):
    """The answer, once neither side is shown to gain more than `slack` by leaving it."""
    value, row, column, gap = answer = solve_matrix(payoffs)
    for mix in (row, column):
        assert mix.min() >= 0 and mix.sum() == pytest.approx(1, abs=1e-12)
    assert (row @ np.array(payoffs)).min() >= value - slack
    assert (np.array(payoffs) @ column).max() <= value + slack
    assert 0 <= gap <= 2 * slack
    return answer


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("game", HARD, ids=lambda game: game["source"])
def test_games_that_other_solvers_failed(game, scale):
    answer = proved(np.array(game["payoffs"]) * scale, 1e-10 * scale)
    assert answer.value / scale == pytest.approx(game["value"], abs=1e-9)


@pytest.mark.parametrize(
    ("payoffs", "value", "row", "column"),
    [
        ([[0, -1], [2, 1]], 1, [0, 1], [0, 1]),
        ([[3, -1], [-2, 1]], 1 / 7, [3 / 7, 4 / 7], [2 / 7, 5 / 7]),
        ([[-7]], -7, [1], [1]),
        ([[4, -2, 9]], -2, [1], [0, 1, 0]),
        ([[4], [-2], [9]], 9, [0, 0, 1], [1]),
        ([[0, 0], [0, 0]], 0, [0.5, 0.5], [0.5, 0.5]),
        ([[1e9] * 4] * 2, 1e9, [0.5] * 2, [0.25] * 4),
        ([[1e308, -1e308], [-1e308, 1e308]], 0, [0.5, 0.5], [0.5, 0.5]),
    ],
)
def test_small_games(payoffs, value, row, column):
    answer = solve_matrix(payoffs)
    assert [answer.value, *answer.row, *answer.column] == pytest.approx([value, *row, *column], abs=1e-12)


@pytest.mark.parametrize("scale", SCALES)
def test_degenerate_games_at_any_scale(scale):
    rng = np.random.default_rng(0)
    for _ in range(100):
        game = rng.integers(-1, 2, rng.integers(1, 12, 2))
        repeated = game[rng.integers(len(game), size=15)][:, rng.integers(game.shape[1], size=15)]
        proved(game * scale, 1e-10 * scale)
        proved(repeated * scale, 1e-10 * scale)


@pytest.mark.parametrize("shape", [(1, 2000), (2000, 1), (2, 2000), (2000, 3), (150, 150)])
def test_long_and_wide_games(shape):
    proved(np.random.default_rng(1).normal(size=shape))


def test_small_differences_on_a_large_offset():
    answer = solve_matrix(np.array([[3, -1], [-2, 1]]) + 1e9)
    assert [*answer.row, *answer.column] == pytest.approx([3 / 7, 4 / 7, 2 / 7, 5 / 7], abs=1e-9)


@pytest.mark.parametrize("diagonal", [[1e9, 1], [1e-9, 1, 1e9], [1e-6, 1e-3, 1, 1e3, 1e6]])
def test_payoffs_of_very_different_sizes(diagonal):
    value = 1 / sum(1 / payoff for payoff in diagonal)
    assert proved(np.diag(diagonal), 1e-9 * value).value == pytest.approx(value, rel=1e-9, abs=0)


@pytest.mark.parametrize("size", [1, 1e-9])
def test_a_ruinous_choice_does_not_blur_the_others(size):
    payoffs = [[3 * size, -size, 1e9], [-2 * size, size, 1e9], [-1e9, -1e9, 0]]
    assert proved(payoffs, 1e-9 * size).row == pytest.approx([3 / 7, 4 / 7, 0])


def test_highs_answers_when_the_simplex_fails(monkeypatch):
    def failing(matrix, tableau, labels, row, column):
        row[:], column[:] = np.eye(len(row))[0], np.eye(len(column))[0]
        return matrix[0].min(), matrix[:, 0].max(), 1.0

    monkeypatch.setattr(matrix_module, "_solve_and_bound", failing)
    proved(np.random.default_rng(2).normal(size=(9, 7)))


def test_the_callers_array_is_left_alone_whatever_its_layout():
    payoffs = np.array([[3.0, -2.0], [-1.0, 1.0]])
    assert solve_matrix(payoffs.T).row == pytest.approx([3 / 7, 4 / 7])
    assert solve_matrix(payoffs).column == pytest.approx([3 / 7, 4 / 7])
    assert payoffs.tolist() == [[3, -2], [-1, 1]]


@pytest.mark.parametrize(
    ("payoffs", "message"),
    [
        ([], "one or more rows"),
        ([[]], "one or more rows"),
        ([1, 2], "one or more rows"),
        (np.zeros((2, 2, 2)), "one or more rows"),
        (None, "one or more rows"),
        ([[1, 2], [3]], "all of one length"),
        ([["a"]], "rows of numbers"),
        ([[1j]], "rows of numbers"),
        (np.array([[1 + 1j]]), "rows of numbers"),
        ([[10**400]], "rows of numbers"),
        ([[1, 2], [np.nan, 4]], "row 2, column 1"),
        ([[1, -np.inf]], "row 1, column 2"),
        (np.zeros((1, 2001)), "at most 2,000"),
        (np.zeros((2001, 1)), "at most 2,000"),
    ],
)
def test_bad_payoffs(payoffs, message):
    with pytest.raises(InputError, match=message):
        solve_matrix(payoffs)
