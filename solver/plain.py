"""Backward induction with HiGHS for every stage: the benchmarks' baseline, and the tests' second opinion.

It shares the rules with the compiled solver, and none of its kernels. It gives no proof, and is only
roughly right where a duel can stall.
"""

import numpy as np

from ..rules.blow_odds import BlowOdds
from ..rules.odds import Floats
from ..rules.position import DRAW
from .stage import meeting_odds, outcome_worth, solve_stage, stage_matrix

TOLERANCE = 1e-10
DISCOUNT = 1e-11
"""The chance that a round without a blow is taken to end in a draw. It gives each cell one fixed point."""
MAX_STEPS = 60


def solve_plainly(odds: BlowOdds, discount: float = DISCOUNT) -> Floats:
    """The value grid of a duel with these `odds`, if each round without a blow is discounted by `discount`.

    Raises:
        ArithmeticError: If HiGHS cannot solve a stage.
    """
    values = np.zeros((odds.life[0] + 1, odds.phases, odds.life[1] + 1))
    is_loop = ~odds.blows.any(axis=(1, 2))
    # This is [stage, next phase, A's choice, B's choice]: the chance of each round without a blow.
    loops = (1 - discount) * np.array(
        [
            [
                stage_matrix(odds, 1.0 * is_loop * (odds.next_phase == phase), stage)
                for phase in range(odds.phases)
            ]
            for stage in range(odds.stages)
        ]
    )
    for life_a in range(1, odds.life[0] + 1):
        for life_b in range(1, odds.life[1] + 1):
            worth = np.where(is_loop, discount * DRAW, outcome_worth(odds, values, life_a, life_b))
            exits = np.array([stage_matrix(odds, worth, stage) for stage in range(odds.stages)])
            start = values[life_a, :, life_b - 1] if life_b > 1 else np.full(odds.phases, DRAW)
            values[life_a, :, life_b] = _fixed_point(odds, exits, loops, start)
    return values


def _fixed_point(odds: BlowOdds, exits: Floats, loops: Floats, values: Floats) -> Floats:
    """A cell's values, by Newton's method from `values`. A step that leaves no smaller residual is halved.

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
            step = np.clip(values + newton_step, 0, 1) - values
        else:
            step = step / 2
        values = best + step
        if np.abs(step).max() < TOLERANCE:
            break
    return values
