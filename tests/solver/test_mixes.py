"""Strategies, and the numbering of a guesser's branches."""

from types import SimpleNamespace

import numpy as np
import pytest

from touche.solver.branches import NO_GUESS, branch_count, branch_of, guess_of, is_no, is_yes
from touche.solver.mixes import Mixes, plan_mixes, plans_of


def test_branches_are_numbered_by_the_guess_with_yes_first():
    assert [branch_of(guess, told_yes) for guess in (0, 1) for told_yes in (True, False)] == [1, 2, 3, 4]
    branches = np.arange(branch_count(2))
    assert guess_of(branches).tolist() == [-1, 0, 0, 1, 1]
    assert branches[is_yes(branches)].tolist() == [1, 3]
    assert branches[is_no(branches)].tolist() == [2, 4]


def test_mixes_hold_512_choices():
    odds = SimpleNamespace(moves=22, choices=512)
    chances = np.random.default_rng(0).random((2, branch_count(odds.moves), odds.choices))
    mixes = Mixes.from_dense(chances)
    assert np.array_equal(mixes.dense(odds), chances)
    assert np.array_equal(Mixes.joined([mixes, mixes]).merged().dense(odds), np.tile(chances, (2, 1, 1)))


def test_plans_become_entries_and_come_back():
    mixes = plan_mixes([(0, 511, 511), (3, 7, 500)], np.array([False, True]))
    assert mixes.entries() == [(NO_GUESS, 511, 1), (7, 7, 1), (8, 500, 1)]
    plain, guessing = mixes.dense(SimpleNamespace(moves=22, choices=512))
    assert plans_of(plain) == pytest.approx({(0, 511, 511): 1})
    assert plans_of(guessing) == pytest.approx({(3, 7, 500): 1})
