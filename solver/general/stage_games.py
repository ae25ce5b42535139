"""Perfect play for one round in every state, if given values hold afterwards.

Most stage games have a **saddle point**: a pure choice for each side, neither of which can be bettered
against the other. Those are found for a whole batch at once, and the simplex method solves the rest.

With the guess, the guesser's pure strategies are whole plans, and there are too many to list. The
double-oracle method starts with one, and adds the best reply to the other side's mix until it gains nothing.
"""

import numpy as np

from ...rules.odds import Bools, Floats
from ...rules.position import NOBODY, A, B
from ..branches import NO_GUESS, answers, branch_count, branch_of
from ..matrix.zero_sum import solve_matrix
from ..mixes import Plan
from ..stage import best_plan
from .rounds import Rounds

# Payoffs that differ by no more than this are equal.
TIE = 1e-14

Strategies = tuple[Floats, Floats]


def solve_stage_games(rounds: Rounds, values: Floats) -> tuple[Strategies, Floats]:
    """Both sides' strategies, and [place] A's score with them, if `values` hold after one round."""
    odds = rounds.odds
    mixes = np.zeros((2, odds.states, branch_count(odds.moves), odds.choices))
    scores = np.zeros(odds.states)
    for alike, games in rounds.stage_games(rounds.worth_of_tails(values)):
        states = alike[:, 0]
        legal, guesser = odds.legal[:, rounds.stage[states]], odds.guesser[rounds.stage[states]]
        plain_mixes, game_scores, is_solved = _saddle_points(games, legal)
        is_solved &= guesser == NOBODY
        game_mixes = np.zeros((2, len(games), *mixes.shape[2:]))
        game_mixes[:, is_solved, NO_GUESS] = plain_mixes[:, is_solved]
        for game in np.flatnonzero(~is_solved).tolist():
            solve = _solve_plain if guesser[game] == NOBODY else _solve_with_guess
            game_scores[game] = solve(games[game], legal[:, game], guesser[game], game_mixes[:, game])
        mixes[:, alike], scores[alike] = game_mixes[:, :, None], game_scores[:, None]
    return (mixes[A], mixes[B]), rounds.mean_by_place(scores)


def _saddle_points(games: Floats, legal: Bools) -> tuple[Floats, Floats, Bools]:
    """[side, game, choice] The safest pure choices, [game] what A's assures, and if they are a saddle."""
    rows, columns = legal
    if not legal.all():
        # A barred choice is made ruinous to its own side, and so it is never the other's fear.
        games = np.where(columns[:, None, :], games, 2.0)
        games = np.where(rows[:, :, None], games, -1.0)
    assured = np.stack([games.min(axis=2), -games.max(axis=1)])
    most_assured = assured.max(axis=2, keepdims=True)

    # Among the safest choices, each side takes the one that does best against mistakes.
    on_average = np.stack([(games @ columns[:, :, None])[:, :, 0], -(rows[:, None, :] @ games)[:, 0]])
    merit = np.where(legal & (assured >= most_assured - TIE), on_average, -np.inf)
    is_best = merit >= merit.max(axis=2, keepdims=True) - TIE
    # Where no choice matters it plays evenly. Elsewhere one choice will do, and is quicker to follow.
    is_first = is_best & (is_best.cumsum(axis=2) == 1)
    chosen = np.where((is_best == legal).all(axis=2, keepdims=True), is_best, is_first)

    lowest, highest = most_assured[A, :, 0], -most_assured[B, :, 0]
    return chosen / chosen.sum(axis=2, keepdims=True), lowest, highest - lowest <= TIE


def _solve_plain(game: Floats, legal: Bools, _: int, mixes: Floats) -> float:
    """Fill in `mixes[side, branch, choice]` for a stage without the guess, and give A's score."""
    rows, columns = legal
    solution = solve_matrix(game if legal.all() else game[rows][:, columns])
    mixes[A, NO_GUESS, rows], mixes[B, NO_GUESS, columns] = solution.row, solution.column
    return solution.value


def _solve_with_guess(game: Floats, legal: Bools, guesser: int, mixes: Floats) -> float:
    """The same for a stage in which a side holds the guess."""
    payoffs, other = (game, B) if guesser == A else (-game.T, A)
    says_yes = answers(mixes.shape[1] // 2, len(game))[:, 0] > 0
    theirs = mixes[other]
    theirs[NO_GUESS] = legal[other] / legal[other].sum()

    plans: list[Plan] = []
    rows: list[Floats] = []
    value, chances = -np.inf, np.zeros(0)
    while True:
        best, plan = best_plan(payoffs, theirs, legal[guesser], guessing=True)
        if best <= value + TIE or plan in plans:
            break
        guess, yes, no = plan
        plans.append(plan)
        rows.append(np.where(says_yes[guess], payoffs[yes], payoffs[no])[legal[other]])
        value, chances, theirs[NO_GUESS, legal[other]], _ = solve_matrix(np.array(rows))

    for (guess, yes, no), chance in zip(plans, chances, strict=True):
        mixes[guesser, branch_of(guess, True), yes] += chance
        mixes[guesser, branch_of(guess, False), no] += chance
    return value if guesser == A else -value
