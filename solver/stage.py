"""One stage as a whole matrix, in plain NumPy: for the plain solver, for exports and for showing costs."""

import numpy as np

from ..rules.odds import Bools, Floats, Odds, sums_at
from ..rules.position import DRAW, NOBODY, A, B
from .branches import answers
from .matrix.highs import guess_mixes, matrix_mixes
from .mixes import Plan


def outcome_worth(odds: Odds, values: Floats, life_a: int, life_b: int) -> Floats:
    """[outcome] A's score after each outcome, from `values[life of A, phase, life of B]`."""
    by_a, by_b = (odds.damage[side][:, :life] for side, life in ((A, life_a), (B, life_b)))
    going_on = np.einsum("ad,dpe->ape", by_a, values[life_a:0:-1, :, life_b:0:-1]) @ by_b.T
    # [outcome, exchange] The chance of still standing before the round, and after each exchange.
    a, b = (
        np.column_stack([np.ones(len(odds.blows)), survived.sum(axis=1)[odds.blows[:, side]]])
        for side, survived in ((A, by_a), (B, by_b))
    )
    ending = (-np.diff(b) * (a[:, 1:] - DRAW * np.diff(a))).sum(axis=1)
    return ending + going_on[odds.blows[:, A, 1], odds.next_phase, odds.blows[:, B, 1]]


def stage_matrix(odds: Odds, worth: Floats, stage: int) -> Floats:
    """[A's choice, B's choice] The mean of `worth[outcome]`; 0 where a choice is not legal."""
    used = odds.transitions[:, 0] == odds.table[stage]
    _, a, b, outcome = odds.transitions[used].T
    weights = odds.transition_chance[used] * worth[outcome]
    return sums_at(a * odds.choices + b, weights, odds.choices**2).reshape(odds.choices, -1)


def solve_stage(odds: Odds, matrix: Floats, stage: int) -> tuple[Floats, Floats]:
    """Both sides' mixes by HiGHS, each as [branch, script]."""
    mixes = np.zeros((2, 1 + 2 * odds.moves, odds.choices))
    guesser = odds.guesser[stage]
    if guesser == NOBODY:
        rows, columns = odds.legal[:, stage]
        mixes[A, 0, rows], mixes[B, 0, columns] = matrix_mixes(matrix[np.ix_(rows, columns)])
    else:
        plan, mixes[1 - guesser, 0] = guess_mixes(matrix if guesser == A else -matrix.T, odds.moves)
        mixes[guesser, 1:] = plan.reshape(-1, odds.choices)
    return mixes[A], mixes[B]


def against_each(mix: Floats) -> Floats:
    """[..., my script, their script] The chance that a mix, [..., branch, script], meets theirs with mine."""
    branches, choices = mix.shape[-2:]
    if not mix[..., 1:, :].any():
        return np.broadcast_to(mix[..., 0, :, None], (*mix.shape[:-2], choices, choices))
    reached = np.vstack([np.ones(choices), answers(branches // 2).reshape(-1, choices)])
    return mix.swapaxes(-1, -2) @ reached


def meeting_odds(mix_a: Floats, mix_b: Floats) -> Floats:
    """[..., A's script, B's script] The chance that they meet."""
    return against_each(mix_a) * against_each(mix_b).swapaxes(-1, -2)


def best_plan(payoffs: Floats, theirs: Floats, legal: Bools, guessing: bool) -> tuple[float, Plan]:
    """The best option against a mix, [branch, script], and its payoff. `payoffs` are mine, with my rows."""
    gains = payoffs * against_each(theirs).T
    if not guessing:
        totals = np.where(legal, gains.sum(axis=1), -np.inf)
        return float(totals.max()), (0, int(totals.argmax()), int(totals.argmax()))
    by_answer = answers(len(theirs) // 2) @ gains.T
    guess = int(by_answer.max(axis=2).sum(axis=1).argmax())
    yes, no = by_answer[guess].argmax(axis=1).tolist()
    return float(by_answer[guess].max(axis=1).sum()), (guess, yes, no)
