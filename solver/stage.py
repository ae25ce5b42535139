"""One stage as a whole matrix, in plain NumPy. Nothing here is compiled.

A **dense mix** is [branch, choice], as `Mixes.dense` gives it for one state. `outcome_worth` and
`stage_matrix` read the odds' transitions, so they are for the solver's own use. The floors above ask
`Method.payoffs`.
"""

import numpy as np

from ..rules.odds import Bools, Floats, Odds, sums_at
from ..rules.odds.blows import BlowOdds
from ..rules.position import DRAW, NOBODY, A, B
from .branches import NO_GUESS, answers, branch_count, reaching
from .matrix.highs import guess_mixes, matrix_mixes
from .mixes import Plan


def outcome_worth(odds: BlowOdds, values: Floats, life_a: int, life_b: int) -> Floats:
    """[outcome] A's score after each outcome at these lives, if the value grid `values` holds afterwards."""
    # These are [blow, amount], for the amounts that each side survives.
    survived_a, survived_b = odds.damage[A][:, :life_a], odds.damage[B][:, :life_b]
    # This is [blow to A, next phase, blow to B]: the score that comes from duels that go on.
    going_on = np.einsum("ad,dpe->ape", survived_a, values[life_a:0:-1, :, life_b:0:-1]) @ survived_b.T

    def standing(side: int, survived: Floats) -> Floats:
        """[outcome, 3] The chance that a side stands before the round, and after each exchange."""
        return np.column_stack([np.ones(len(odds.blows)), survived.sum(axis=1)[odds.blows[:, side]]])

    a_stands, b_stands = standing(A, survived_a), standing(B, survived_b)
    a_falls, b_falls = -np.diff(a_stands), -np.diff(b_stands)
    ending = (b_falls * (a_stands[:, 1:] + DRAW * a_falls)).sum(axis=1)
    return ending + going_on[odds.blows[:, A, -1], odds.next_phase, odds.blows[:, B, -1]]


def stage_matrix(odds: BlowOdds, worth: Floats, stage: int, shift: int = 0) -> Floats:
    """[A's choice, B's choice] The mean of `worth[outcome]` in a stage, and 0 where a choice is not legal.

    `shift` is `odds.shift_at` the lives in question.
    """
    in_stage = odds.transitions[:, 0] == odds.table[stage] + shift
    _, choice_a, choice_b, outcome = odds.transitions[in_stage].T
    weights = odds.transition_chance[in_stage] * worth[outcome]
    return sums_at(choice_a * odds.choices + choice_b, weights, odds.choices**2).reshape(odds.choices, -1)


def solve_stage(odds: Odds, matrix: Floats, stage: int) -> tuple[Floats, Floats]:
    """A's dense mix and B's, for a stage whose payoffs are `matrix`.

    Raises:
        ArithmeticError: If HiGHS cannot solve the game.
    """
    mixes = np.zeros((2, branch_count(odds.moves), odds.choices))
    guesser, (rows, columns) = odds.guesser[stage], odds.legal[:, stage]
    if guesser == NOBODY:
        mixes[A, NO_GUESS, rows], mixes[B, NO_GUESS, columns] = matrix_mixes(matrix[np.ix_(rows, columns)])
    else:
        payoffs, mine, theirs = (matrix, rows, columns) if guesser == A else (-matrix.T, columns, rows)
        told = answers(odds.moves, odds.choices)[:, :, theirs]
        by_answer, mixes[1 - guesser, NO_GUESS, theirs] = guess_mixes(payoffs[np.ix_(mine, theirs)], told)
        mixes[guesser, 1:][:, mine] = by_answer.reshape(2 * odds.moves, -1)
    return mixes[A], mixes[B]


def against_each(mix: Floats) -> Floats:
    """[..., my choice, their choice] The chance that a dense `mix` makes my choice, if they make theirs."""
    branches, choices = mix.shape[-2:]
    if not mix[..., 1:, :].any():
        return np.broadcast_to(mix[..., NO_GUESS, :, None], (*mix.shape[:-2], choices, choices))
    return mix.swapaxes(-1, -2) @ reaching(branches, choices)


def meeting_odds(mix_a: Floats, mix_b: Floats) -> Floats:
    """[..., A's choice, B's choice] The chance that the two meet, when the sides play these dense mixes."""
    return against_each(mix_a) * against_each(mix_b).swapaxes(-1, -2)


def best_plan(payoffs: Floats, theirs: Floats, legal: Bools, guessing: bool) -> tuple[float, Plan]:
    """My best plan against one mix.

    Args:
        payoffs: [my choice, their choice] My payoffs.
        theirs: Their dense mix.
        legal: [my choice] Whether I may make it.
        guessing: Whether I hold the guess.

    Returns:
        The plan's mean payoff, and the plan.
    """
    weighted = payoffs * against_each(theirs).T
    if not guessing:
        means = np.where(legal, weighted.sum(axis=1), -np.inf)
        choice = int(means.argmax())
        return float(means[choice]), (0, choice, choice)
    # This is [guess, answer, my script].
    by_answer = np.where(legal, answers(len(theirs) // 2, len(payoffs)) @ weighted.T, -np.inf)
    by_guess = by_answer.max(axis=2).sum(axis=1)
    guess = int(by_guess.argmax())
    yes, no = by_answer[guess].argmax(axis=1).tolist()
    return float(by_guess[guess]), (guess, yes, no)
