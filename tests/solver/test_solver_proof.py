"""The best reply, on strategies that are known to be wrong."""

from dataclasses import replace

import numpy as np
import pytest
from solver_cases import duelist, flurry, stalling, swapped

from touche import Solution, load_duel
from touche.rules.position import A, B
from touche.solver.dispatch import find_equilibrium, method_for
from touche.solver.kernels.induction import Induction
from touche.solver.mixes import Mixes, even_mixes
from touche.solver.stage import against_each, outcome_worth, stage_matrix

both_seats = pytest.mark.parametrize("side", [A, B])


def against_best_reply(odds, side, plans):
    """A's scores when `side` plays `plans[life of A - 1]`."""
    return method_for(odds).reply_values(1 - side, lambda life: Mixes.from_dense(plans[life - 1]))


def floor(odds, side, plans):
    score = against_best_reply(odds, side, plans)[-1, 0, -1]
    return score if side == A else 1 - score


def random_plans(odds, side, rng):
    """[life of A - 1, state, branch, script], with most of each mix on a few scripts."""
    stage = np.tile(np.arange(odds.stages), odds.life[B])
    plans = rng.random((odds.life[A], len(stage), 1 + 2 * odds.moves, odds.choices)) ** 20
    plans *= odds.legal[side, stage, None]
    plans /= plans.sum(axis=3, keepdims=True)
    guessing = (odds.guesser[stage] == side)[:, None, None]
    plans[:, :, :1] *= ~guessing
    plans[:, :, 1:] *= guessing * rng.dirichlet(np.ones(odds.moves)).repeat(2)[:, None]
    return plans


def by_value_iteration(odds, side, plans):
    """The same as `against_best_reply` with none of its kernels, for duels that end soon."""
    values, sign = np.zeros((odds.life[A] + 1, odds.phases, odds.life[B] + 1)), 1 if side == B else -1
    opening = np.arange(odds.choices) // odds.moves
    for a, b in np.ndindex(odds.life):
        cell = values[a + 1, :, b + 1]
        for _ in range(500):
            worth, new = outcome_worth(odds, values, a + 1, b + 1), np.zeros(odds.phases)
            for stage in range(odds.stages):
                matrix = stage_matrix(odds, worth, stage)
                theirs = against_each(plans[a, b * odds.stages + stage])
                gains = (sign * (matrix if side == B else matrix.T) * theirs.T)[odds.legal[1 - side, stage]]
                best = gains.sum(axis=1).max()
                if odds.guesser[stage] == 1 - side:
                    best = max(
                        (gains @ (opening == g)).max() + (gains @ (opening != g)).max()
                        for g in range(odds.moves)
                    )
                new[odds.phase[stage]] += odds.chance[stage] * sign * best
            change, cell[:] = np.abs(new - cell).max(), new
            if change < 1e-13:
                break
    return values


@both_seats
@pytest.mark.parametrize(
    "duel",
    [duelist("knight", "count", (3, 4)), flurry({"dice": 1}, {"dice": 2}, cards="spent")],
    ids=["duelist", "flurry"],
)
def test_the_reply_to_a_random_strategy_is_that_of_value_iteration(duel, side):
    plans = random_plans(duel.odds, side, np.random.default_rng(side))
    expected = by_value_iteration(duel.odds, side, plans)
    assert against_best_reply(duel.odds, side, plans) == pytest.approx(expected, abs=1e-10)


def idle_giant(side, attack):
    """The giant cannot be hit, so should win. It parries until it earns the guess, and only then strikes.

    Feinting passes every check against that, so it never does. But after any one round of feinting the
    imp is as lost as before: only feinting for ever gains the draw.
    """
    giant = {"hp": 2, "ac": 100, "bth": 10, "damage": "1d4", "primes": ["dex"]}
    imp = {"hp": 2, "ac": 0, "bth": 20, "damage": "1d4"}
    duel = load_duel("duelist", *((giant, imp) if side == A else (imp, giant)))
    parry, strike = duel.choices.index("parry/parry"), duel.choices.index("strike/strike")
    cell = np.zeros((3, 13, 36))
    guessing = duel.odds.guesser == side
    cell[~guessing, 0, parry], cell[~guessing, 0, strike] = 1 - attack, attack
    cell[guessing, 1:3, strike] = 1
    return floor(duel.odds, side, np.tile(cell, (2, 2, 1, 1)))


@both_seats
def test_a_fault_that_only_waiting_for_ever_can_show(side):
    assert idle_giant(side, attack=0) == 0.5


@both_seats
def test_nobody_can_wait_out_an_attack_however_rare(side):
    assert idle_giant(side, attack=1e-15) == pytest.approx(1, abs=1e-12)


@both_seats
@pytest.mark.parametrize("slip", [1e-6, 1e-9])
def test_a_guesser_waits_for_the_rarest_slip(side, slip):
    odds = (stalling() if side == B else swapped(stalling())).odds
    perfect = np.array([row[side].dense(odds) for row in find_equilibrium(odds).rows])
    slipping = (1 - slip) * perfect + slip * even_mixes(odds, side).dense(odds)
    assert floor(odds, side, perfect) == pytest.approx(0.503753, abs=1e-4)
    assert floor(odds, side, slipping) == pytest.approx(0.428, abs=2e-3)


@both_seats
def test_the_gap_shows_a_wrong_strategy_whatever_the_solver_claims(side, monkeypatch):
    duel = duelist("knight", "count") if side == B else duelist("count", "knight")
    advance = Induction.advance

    def spoilt(self, *row):
        mixes = list(advance(self, *row))
        mixes[side] = even_mixes(duel.odds, side)
        return tuple(mixes)

    monkeypatch.setattr(Induction, "advance", spoilt)
    solution = Solution(duel, duel.start, find_equilibrium(duel.odds))
    assert solution.gap == pytest.approx(0.2578139528 - 0.0316572953, abs=1e-7)


@pytest.mark.parametrize("part", ["lowest", "values", "highest"])
@pytest.mark.parametrize("error", [0.1, -0.1])
def test_the_gap_shows_a_proof_whose_bounds_are_out_of_order(part, error):
    duel = duelist("knight", "count")
    found = find_equilibrium(duel.odds)
    faulty = replace(found, **{part: getattr(found, part) + error})
    assert Solution(duel, duel.start, faulty).gap == pytest.approx(0.1, abs=1e-7)
