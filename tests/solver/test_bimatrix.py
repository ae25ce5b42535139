from itertools import combinations, product

import numpy as np
import pytest

from touche.rules.errors import InputError
from touche.solver.bimatrix import find_equilibria
from touche.solver.matrix import general_sum
from touche.solver.matrix.general_sum import MAX_LISTED

pytestmark = pytest.mark.filterwarnings("error")

SEXES = np.array([[3, 0], [0, 2]]), np.array([[2, 0], [0, 3]])


def rounded(pairs):
    return sorted(tuple(np.concatenate(pair).round(7)) for pair in pairs)


def mixes(result):
    return rounded((each.row, each.column) for each in result.equilibria)


def by_supports(a, b):
    """Nashpy's own support enumeration loses equilibria to rounding, so it cannot be the reference."""
    a, b = a - a.min() + 1, b - b.min() + 1
    for size in range(1, min(a.shape) + 1):
        for rows, columns in product(*(combinations(range(side), size) for side in a.shape)):
            x, y = np.zeros(a.shape[0]), np.zeros(a.shape[1])
            x[list(rows)] = np.linalg.solve(b[np.ix_(rows, columns)].T, np.ones(size))
            y[list(columns)] = np.linalg.solve(a[np.ix_(rows, columns)], np.ones(size))
            if min(*x, *y) >= 0 and max(*(a @ y), *(x @ b)) < 1 + 1e-9:
                yield x / x.sum(), y / y.sum()


def assert_sound(result, a, b):
    assert result.equilibria
    assert len(set(mixes(result))) == len(result.equilibria)
    for each in result.equilibria:
        assert (each.row.sum(), each.column.sum()) == pytest.approx((1, 1))
        assert min(each.row.min(), each.column.min()) >= 0
        assert (a @ each.column).max() - each.row @ a @ each.column < 1e-8
        assert (each.row @ b).max() - each.row @ b @ each.column < 1e-8


def test_payoffs_and_regret():
    result = find_equilibria(*SEXES)
    figures = np.array([(each.row_payoff, each.column_payoff, each.regret) for each in result.equilibria])
    assert figures == pytest.approx(np.array([(3, 2, 0), (2, 3, 0), (1.2, 1.2, 0)]))
    assert (result.complete, result.reason) == (True, None)


@pytest.mark.parametrize(("scale", "offset"), [(1e-300, 0), (1e-9, 0), (1e9, 0), (1e300, 0), (1, -1e12)])
def test_scale_and_offset_do_not_matter(scale, offset):
    result = find_equilibria(SEXES[0] * scale + offset, SEXES[1] / scale)
    assert mixes(result) == [(0, 1, 0, 1), (0.6, 0.4, 0.4, 0.6), (1, 0, 1, 0)]
    assert result.complete


def test_one_huge_payoff_does_not_make_near_misses_pass():
    result = find_equilibria([[3, 0], [5, 1], [-1e12, -1e12]], [[3, 5], [0, 1], [0, 1]])
    assert mixes(result) == [(0, 1, 0, 0, 1)]


@pytest.mark.parametrize("huge", [1e6, 1e9, 1e12])
def test_a_tiny_chance_is_found(huge):
    (only,) = find_equilibria([[huge, 0], [0, 1]], [[0, 1], [1, 0]]).equilibria
    assert only.column[0] == pytest.approx(1 / (huge + 1), rel=1e-6, abs=0)


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (2, 5), (5, 3), (5, 5)])
def test_generic_games_match_support_enumeration(shape):
    for a, b in np.random.default_rng(1).normal(size=(4, 2, *shape)):
        result = find_equilibria(a, b)
        assert mixes(result) == rounded(by_supports(a, b))
        assert result.complete


def test_degenerate_games_keep_every_pure_equilibrium():
    for a, b in np.random.default_rng(2).integers(0, 2, size=(25, 2, 4, 3)):
        result = find_equilibria(a, b)
        assert_sound(result, a, b)
        for i, j in np.ndindex(a.shape):
            stable = a[i, j] == max(a[:, j]) and b[i, j] == max(b[i])
            assert ((*np.eye(4)[i], *np.eye(3)[j]) in mixes(result)) == stable
        assert not result.complete
        assert "degenerate" in result.reason


def test_a_tie_against_a_mix_is_degenerate_too():
    a = np.array([[2, 0], [0, 2], [1, 1]])
    assert "degenerate" in find_equilibria(a, [[0, 1], [3, 0], [1, 2]]).reason


def test_a_lone_row_with_tied_replies():
    result = find_equilibria([[1, 2, 3]], [[5, 5, 0]])
    assert mixes(result) == [(1, 0, 1, 0), (1, 1, 0, 0)]
    assert not result.complete


@pytest.mark.parametrize("levels", [3, 10**6])
def test_large_games_are_searched(levels):
    a, noise = np.random.default_rng(3).integers(0, levels, size=(2, 30, 25)) / levels
    b = noise / 10 - a  # opposed enough to have no pure equilibrium
    result = find_equilibria(a, b)
    assert_sound(result, a, b)
    assert not result.complete
    assert "too large" in result.reason


def test_the_search_stops_when_its_work_is_spent(monkeypatch):
    monkeypatch.setattr(general_sum, "_MAX_WORK", 2e5)
    a = np.random.default_rng(4).normal(size=(30, 30))
    result = find_equilibria(a, -(a**3))
    assert (result.equilibria, result.complete) == ((), False)
    assert_sound(find_equilibria(a, -a), a, -a)


def test_the_list_is_capped():
    result = find_equilibria(np.zeros((40, 40)), np.zeros((40, 40)))
    assert len(result.equilibria) == MAX_LISTED
    assert "more than 1,000" in result.reason


@pytest.mark.parametrize(("second", "message"), [([[1], [2]], "1 x 2 and 2 x 1"), ([[1, np.nan]], "column")])
def test_bad_input(second, message):
    with pytest.raises(InputError, match=message):
        find_equilibria([[1, 2]], second)
