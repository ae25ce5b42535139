"""The fallback, threads, memory and progress."""

import threading
import time
from functools import partial
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from solver_cases import HOUSE_RULES, duelist, flurry, stalling, tiny_duelist

from touche import InputError, solve
from touche.rules.position import A, B
from touche.solver.dispatch import find_equilibrium
from touche.solver.kernels import induction, method
from touche.solver.kernels.pipeline import pipelined
from touche.solver.kernels.reply import Reply, first_legal
from touche.solver.packing import option_parts
from touche.solver.stage import outcome_worth, stage_matrix

HARD = [duelist("knight", "count", (3, 3)), flurry({"dice": 2}, {"dice": 1}, card_bonus="3,2,1")]


@pytest.fixture
def newton_fails(monkeypatch):
    return lambda: monkeypatch.setattr(induction, "ATTEMPTS", 0)


def spoil(odds, games):
    games.known[:] = games.weight[:] = 0
    games.size[:], games.weight[:, :, 0] = 1, 1
    for side in (A, B):
        games.option[:, side, 0] = first_legal(odds, side)


def restricted_gap(odds, games, matrix, stage):
    """What best replies gain against the restricted game's mixes in one stage game."""
    opening, total = np.arange(odds.choices) // odds.moves, 0.0
    for side, payoffs in ((A, -matrix), (B, matrix.T)):
        gains = np.zeros((odds.moves, odds.choices))  # [the opening met, reply]
        for place in range(games.size[stage, side]):
            guess, yes, no = option_parts(games.option[stage, side, place])
            row = np.where(opening == guess, payoffs[yes], payoffs[no])
            gains[opening[yes]] += games.weight[stage, side, place] * row
        if odds.guesser[stage] == 1 - side:
            total += (gains.max(axis=1) + (gains.sum(axis=0) - gains).max(axis=1)).max()
        else:
            total += gains.sum(axis=0).max()
    return total


@pytest.mark.parametrize("duel", [*HARD, stalling((4, 4))])
def test_the_patient_method_alone_solves_a_duel(duel, newton_fails):
    usual = find_equilibrium(duel.odds)
    newton_fails()
    found = find_equilibrium(duel.odds)
    assert found.hard_cells["patient"] == np.prod(duel.life)
    assert found.values == pytest.approx(usual.values, abs=1e-7)
    assert (found.highest - found.lowest).max() < 1e-7


@pytest.mark.parametrize("duel", HARD)
def test_highs_mends_cells_that_the_kernels_fail(duel, newton_fails, monkeypatch):
    odds, search, gaps = duel.odds, induction.solve_patiently, []
    usual, calls = find_equilibrium(odds), iter(range(1000))

    def failing_once_a_cell(*arguments):
        games, (cell, again) = arguments[3], divmod(next(calls), 2)
        if not again:
            search(*arguments)
            spoil(odds, games)
            return 1.0
        # The search could mend a wrong answer from HiGHS unseen, so look at what it is given.
        life_a, life_b = (life + 1 for life in divmod(cell, odds.life[B]))
        worth = outcome_worth(odds, usual.values, life_a, life_b)
        gaps.extend(restricted_gap(odds, games, stage_matrix(odds, worth, s), s) for s in range(odds.stages))
        return search(*arguments)

    newton_fails()
    monkeypatch.setattr(induction, "solve_patiently", failing_once_a_cell)
    found = find_equilibrium(odds)
    assert found.hard_cells["highs"] == np.prod(duel.life)
    assert gaps == pytest.approx([0] * odds.states, abs=1e-8)
    assert found.values == pytest.approx(usual.values, abs=1e-8)
    assert (found.highest - found.lowest).max() < 1e-7


@pytest.mark.parametrize("rounds", [0, 2])
def test_both_fallbacks_know_of_wounds_and_rounds(rounds, newton_fails, monkeypatch):
    odds = tiny_duelist(**HOUSE_RULES["every house rule"] | {"rounds": rounds}).odds
    usual, search, calls = find_equilibrium(odds), induction.solve_patiently, iter(range(1000))
    newton_fails()
    assert find_equilibrium(odds).values == pytest.approx(usual.values, abs=1e-8)

    def failing_once_a_cell(*arguments):
        return search(*arguments) + (next(calls) % 2 == 0)

    monkeypatch.setattr(induction, "solve_patiently", failing_once_a_cell)
    found = find_equilibrium(odds)
    assert found.hard_cells["highs"] == np.prod(odds.life) * max(rounds, 1)
    assert found.values == pytest.approx(usual.values, abs=1e-8)


def test_a_fallback_that_does_not_help_leaves_the_best_mixes(newton_fails, monkeypatch):
    odds, search, given, left = duelist("knight", "count", (1, 1)).odds, induction.solve_patiently, [], []

    def worse_each_time(*arguments):
        games = arguments[3]
        given.append(games.size.copy())
        search(*arguments)
        if left:
            spoil(odds, games)
        left.append(games.size.copy())
        return len(left)

    newton_fails()
    monkeypatch.setattr(induction, "solve_patiently", worse_each_time)
    found = find_equilibrium(odds)
    assert len(given) == induction.FALLBACK_STEPS + 2
    assert given[-1].tolist() == left[0].tolist() != left[1].tolist()
    assert (found.highest - found.lowest).max() < 1e-7


@pytest.mark.parametrize("threads", [1, 2, 4, 9])
@pytest.mark.parametrize("count", [1, 2, 40])
def test_a_pipeline_keeps_both_orders(threads, count):
    done = set()

    def task(place, row):
        assert place == 0 or (place - 1, row) in done
        assert row == 1 or (place, row - 1) in done
        time.sleep((7 * row + 3 * place) % 4 / 4000)
        done.add((place, row))

    rows = range(1, count + 1)
    given = pipelined([partial(task, place) for place in range(4)], rows, threads)
    assert [row for row in given if (3, row) in done] == list(rows)


def test_a_pipeline_overlaps_its_tasks_and_stops_at_an_error():
    meeting, seen = threading.Barrier(2, timeout=60), []

    def first(row):
        if row == 1:
            meeting.wait()
        if row == 5:
            raise ArithmeticError

    def second(row):
        if row == 0:
            meeting.wait()
        seen.append(row)

    with pytest.raises(ArithmeticError):
        list(pipelined([first, second], range(100), 2))
    assert seen == [0, 1, 2, 3, 4]


def test_two_cores_give_exactly_what_one_does(monkeypatch):
    odds, advance, provers = stalling((20, 20)).odds, Reply.advance, set()

    def watched(*arguments):
        provers.add(threading.current_thread())
        return advance(*arguments)

    monkeypatch.setattr(Reply, "advance", watched)
    monkeypatch.setattr(method, "_WORTH_HALVING", 0)
    monkeypatch.setattr(method, "_WORTH_THREADS", 0)
    one = find_equilibrium(odds, cores=1)
    assert provers == {threading.current_thread()}
    provers.clear()
    two = find_equilibrium(odds, cores=2)
    assert provers
    assert threading.current_thread() not in provers
    for grid in ("values", "lowest", "highest"):
        assert np.array_equal(getattr(one, grid), getattr(two, grid))
    for rows in zip(one.rows, two.rows, strict=True):
        for mixes in zip(*rows, strict=True):
            assert all(map(np.array_equal, *mixes))


@pytest.mark.parametrize(
    "duel",
    [
        duelist("knight", "count", (9, 41)),
        duelist("knight", "count", (3, 2)),
        duelist("knight", "count", (3, 1)),
        duelist("knight", "count", (9, 41), wounded=4),
        flurry({"hp": 4}, {"hp": 25}, end="hp", damage="margin", cards="spent"),
    ],
)
def test_a_duel_solved_in_halves_is_the_same(duel, monkeypatch):
    whole = find_equilibrium(duel.odds)
    monkeypatch.setattr(method, "_WORTH_HALVING", 0)
    monkeypatch.setattr(method, "_WORTH_THREADS", 0)
    halved = find_equilibrium(duel.odds)
    for grid in (halved.values, halved.lowest, halved.highest):
        assert grid == pytest.approx(whole.values, abs=1e-9)
    again = halved.method.reply_values(B, lambda life: halved.rows[life - 1][A])
    assert again == pytest.approx(halved.lowest, abs=1e-12)


def test_a_duel_too_large_for_memory_is_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2**30))
    giant = {"hp": 1000, "dice": 6}
    with pytest.raises(InputError, match=r"states and needs about .* GiB.* 1\.0 GiB is free\. Use fewer"):
        solve(flurry(giant, giant, end="hp", cards="spent"), progress=lambda *_: pytest.fail("it began"))


def test_progress_counts_up_to_the_total():
    reports = []
    solve(duelist("knight", "count", (5, 2)), progress=lambda *report: reports.append(report))
    assert reports == [(done, 5) for done in range(1, 6)]
