"""A best reply in decimals of 150 digits, which sees slips far too rare for floating point.

Play in a cell stops as a draw with a tiny chance each round. So plain policy iteration is enough, and this
shares nothing with the solver's treatment of stalling.
"""

from decimal import Decimal, localcontext
from itertools import product

import numpy as np

from touche.solver.branches import first_move, is_reached
from touche.solver.stage import outcome_worth, stage_matrix

STOP = Decimal("1e-90")
LEAST_GAIN = Decimal("1e-130")
decimals = np.vectorize(Decimal, otypes=[object])


def reply_values(odds, side, rows):
    """The value grid when `side` replies best to the other's `rows`. Each phase must be one stage."""
    assert odds.stages == odds.phases
    values = np.zeros((odds.life[0] + 1, odds.phases, odds.life[1] + 1))
    with localcontext(prec=150):
        for life_a, life_b in product(range(1, odds.life[0] + 1), range(1, odds.life[1] + 1)):
            tables = _tables(odds, values, life_a, life_b)
            theirs = rows[life_a - 1][1 - side]
            mixes = [theirs.only((life_b - 1) * odds.stages + stage) for stage in range(odds.stages)]
            sums = [_sums(odds, stage, side, tables[stage], mix) for stage, mix in enumerate(mixes)]
            values[life_a, :, life_b] = _policy_iteration(odds, side, sums)
    return values


def _tables(odds, values, life_a, life_b):
    """[stage, A's choice, B's, column] The chance of each loop, that of an exit, and the exits' score."""
    exits = outcome_worth(odds, values, life_a, life_b)
    loops = []
    for phase in range(odds.phases):
        unit = values.copy()
        unit[life_a, phase, life_b] = 1
        loops.append(outcome_worth(odds, unit, life_a, life_b) - exits)
    columns, shift = [*loops, 1 - sum(loops), exits], odds.shift_at(life_a, life_b)
    return [
        np.dstack([stage_matrix(odds, each, stage, shift) for each in columns])
        for stage in range(odds.stages)
    ]


def _sums(odds, stage, side, table, mix):
    """[their opening, my choice, column] The table against their mix. Only a guesser tells openings apart."""
    sums = decimals(np.zeros((odds.moves, odds.choices, odds.phases + 2)))
    for branch, script, chance in mix.entries():
        met = table[script] if side else table[:, script]
        reached = np.array([is_reached(branch, mine, odds.moves) for mine in range(odds.choices)])
        opening = first_move(script, odds.moves) if odds.guesser[stage] == side else 0
        sums[opening] += decimals(met * reached[:, None]) * Decimal(chance)
    return sums


def _policy_iteration(odds, side, sums):
    phases, sign = odds.phases, 1 - 2 * side
    # For each phase, the ways to be told something about their script, each with a part for each answer.
    questions = [
        [(each[move], each.sum(axis=0) - each[move]) for move in range(odds.moves if guesser == side else 1)]
        for each, guesser in zip(sums, odds.guesser, strict=True)
    ]
    values, policy = decimals(np.zeros(phases)), [None] * phases
    while True:
        improved = False
        for phase in range(phases):
            legal = odds.legal[side, phase]
            gains = sign * np.array([*(values - values[phase]), -values[phase], 1], dtype=object)
            plans = [
                sum(part[legal][(part[legal] @ gains).argmax()] for part in parts)
                for parts in questions[phase]
            ]
            best = max(plans, key=lambda plan: plan @ gains)
            if policy[phase] is None or (best - policy[phase]) @ gains > LEAST_GAIN:
                policy[phase], improved = best, True
        if not improved:
            return values.astype(float)
        values = _evaluated(np.array(policy))


def _evaluated(policy):
    """The values of a policy, by Gauss and Jordan's elimination."""
    phases = len(policy)
    system = np.column_stack([-policy[:, :phases], policy[:, -1] + STOP / 2])
    for phase in range(phases):
        system[phase, phase] += policy[phase, :-1].sum() + STOP
    for phase in range(phases):
        system[phase] /= system[phase, phase]
        for other in set(range(phases)) - {phase}:
            system[other] -= system[other, phase] * system[phase]
    return system[:, -1]
