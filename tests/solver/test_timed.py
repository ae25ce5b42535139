"""Duels with a limit on their rounds, or with odds that depend on a band of life."""

import numpy as np
import pytest
from solver_cases import HOUSE_RULES, duelist, tiny_duelist

from touche import solve
from touche.solver.dispatch import find_equilibrium, method_for
from touche.solver.kernels import method
from touche.solver.mixes import even_mixes
from touche.solver.plain import solve_plainly


@pytest.mark.parametrize("rules", HOUSE_RULES.values(), ids=HOUSE_RULES)
def test_the_plain_solver_agrees(rules):
    odds = tiny_duelist(**rules).odds
    assert find_equilibrium(odds).values == pytest.approx(solve_plainly(odds), abs=1e-7)


def test_a_limit_that_is_seldom_reached_changes_little():
    duel = duelist("knight", "count", (8, 8), wounded=1)
    free, timed = solve(duel), solve(duel.with_rules(rounds=30))
    assert timed.gap < 1e-9
    assert (timed.value, timed.length) == pytest.approx((free.value, free.length), abs=1e-4)


@pytest.mark.parametrize(("on_time", "value"), [("draw", 0.5), ("ahead", 1)])
def test_a_duel_in_which_nobody_can_be_hit_ends_on_time(on_time, value):
    duel = duelist("knight", "count", (4, 4), rounds=5, on_time=on_time)
    solution = solve(duel.with_stats(0, ac=100).with_stats(1, ac=100))
    assert (solution.draw, solution.endless, solution.length) == pytest.approx((1, 0, 5))
    later = solution.from_position(duel.start._replace(hp_b=3, round=4))
    assert (later.value, later.win, later.length) == pytest.approx((value, 2 * value - 1, 2))


def test_two_cores_give_exactly_what_one_does(monkeypatch):
    monkeypatch.setattr(method, "_WORTH_HALVING", 0)
    monkeypatch.setattr(method, "_WORTH_THREADS", 0)
    odds = duelist("knight", "count", (12, 6), rounds=4, wounded=2).odds
    one, two = (find_equilibrium(odds, cores=cores) for cores in (1, 2))
    for grid in ("values", "lowest", "highest"):
        assert np.array_equal(getattr(one, grid), getattr(two, grid))


@pytest.mark.parametrize("rounds", [0, 2])
def test_a_band_of_life_that_cannot_arise_changes_nothing(rounds):
    # With 1 hp at the start, a duelist is never wounded.
    duel = duelist("knight", "count", (1, 1), rounds=rounds)

    def floors(odds):
        return method_for(odds).reply_values(0, lambda _: even_mixes(odds, 1))

    assert floors(duel.with_rules(wounded=5).odds) == pytest.approx(floors(duel.odds), abs=1e-12)
