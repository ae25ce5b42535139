"""Backward induction with HiGHS for every stage: the benchmarks' baseline, and the tests' second opinion.

It shares the rules with the compiled solver, and none of its kernels. It gives no proof, and is only
roughly right where a duel can stall.
"""

from itertools import product

import numpy as np

from ..rules.odds import Bools, Floats
from ..rules.odds.blows import BlowOdds
from ..rules.odds.timed import TimedOdds
from ..rules.position import DRAW
from .stage import meeting_odds, outcome_worth, solve_stage, stage_matrix

TOLERANCE = 1e-10
DISCOUNT = 1e-11
"""The chance that a round without a blow is taken to end in a draw. It gives each cell one fixed point."""
MAX_STEPS = 60


def solve_plainly(odds: BlowOdds | TimedOdds, discount: float = DISCOUNT) -> Floats:
    """The value grid of a duel with these `odds`, if each round without a blow is discounted by `discount`.

    Raises:
        ArithmeticError: If HiGHS cannot solve a stage.
    """
    if isinstance(odds, TimedOdds):
        return _round_by_round(odds)
    values = np.zeros((odds.life[0] + 1, odds.phases, odds.life[1] + 1))
    is_loop = odds.blows.max(axis=(1, 2)) == 0
    loops = {shift: (1 - discount) * _loop_chances(odds, is_loop, shift) for shift in odds.shifts}
    for life_a in range(1, odds.life[0] + 1):
        for life_b in range(1, odds.life[1] + 1):
            # Scores are taken from a draw's, or the discount would magnify rounding where play is endless.
            worth = np.where(is_loop, 0, outcome_worth(odds, values, life_a, life_b) - DRAW)
            shift = odds.shift_at(life_a, life_b)
            exits = np.array([stage_matrix(odds, worth, stage, shift) for stage in range(odds.stages)])
            start = values[life_a, :, life_b - 1] if life_b > 1 else np.full(odds.phases, DRAW)
            values[life_a, :, life_b] = DRAW + _fixed_point(odds, exits, loops[shift], start - DRAW)
    return values


def _loop_chances(odds: BlowOdds, is_loop: Bools, shift: int) -> Floats:
    """[stage, next phase, A's choice, B's choice] The chance of each round without a blow."""
    loops_to = [1.0 * is_loop * (odds.next_phase == phase) for phase in range(odds.phases)]
    stages = range(odds.stages)
    return np.array([[stage_matrix(odds, each, stage, shift) for each in loops_to] for stage in stages])


def _round_by_round(odds: TimedOdds) -> Floats:
    """The value grid of a duel with a limit on its rounds, from the last round back."""
    values = np.zeros((odds.life[0] + 1, odds.phases, odds.life[1] + 1))
    each_round, after = odds.each_round, odds.final_values
    for phases in odds.round_phases[::-1]:
        for life_a, life_b in product(range(1, odds.life[0] + 1), range(1, odds.life[1] + 1)):
            worth = outcome_worth(each_round, after, life_a, life_b)
            for stage, phase in enumerate(phases[each_round.phase]):
                matrix = stage_matrix(each_round, worth, stage, each_round.shift_at(life_a, life_b))
                value = (meeting_odds(*solve_stage(each_round, matrix, stage)) * matrix).sum()
                values[life_a, phase, life_b] += each_round.chance[stage] * value
        after = values[:, phases]
    return values


def _fixed_point(odds: BlowOdds, exits: Floats, loops: Floats, values: Floats) -> Floats:
    """A cell's values less a draw's, by Newton's method from `values`. A step that does no good is halved.

    A stage's payoffs are `exits[stage]`, plus `loops[stage, phase]` times each phase's value.
    """
    in_phase = (odds.phase == np.arange(odds.phases)[:, None]) * odds.chance
    best, least, step = values, np.inf, np.zeros_like(values)
    for _ in range(MAX_STEPS):
        matrices = exits + np.einsum("sprc,p->src", loops, values)
        meetings = np.array([meeting_odds(*solve_stage(odds, m, stage)) for stage, m in enumerate(matrices)])
        residual = in_phase @ np.einsum("src,src->s", meetings, matrices) - values
        if np.abs(residual).max() < least:
            best, least = values, np.abs(residual).max()
            staying = in_phase @ np.einsum("src,sprc->sp", meetings, loops)
            newton_step = np.linalg.solve(np.eye(odds.phases) - staying, residual)
            step = np.clip(values + newton_step, -DRAW, DRAW) - values
        else:
            step = step / 2
        values = best + step
        if np.abs(step).max() < TOLERANCE:
            break
    return values
