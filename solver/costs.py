"""What each choice costs against the other side's equilibrium mix, in every state."""

from functools import cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from ..rules.odds import Floats, Odds, sums_at
from ..rules.position import NOBODY, A
from .branches import branch_count, reaching
from .equilibrium import Equilibrium
from .method import Payoffs
from .mixes import Mixes
from .threads import checkpoint

WORST = 255
"""The rank of a state's worst choice."""

_ROUNDING = 1e-13
# Costs below this share of what is at stake may come from the solver's tolerance alone.
_SLIGHT = 1e-3

_reaching = cache(reaching)


def ranked_costs(odds: Odds, equilibrium: Equilibrium, side: int) -> NDArray[np.uint8]:
    """What each of a side's choices costs, as a share of the most that any costs in that state.

    Returns:
        [life of A - 1, life of B - 1, stage, choice] From 0 for a state's best choice to WORST for its worst.
        All are 0 where the side holds the guess, since the answer changes them.
    """
    payoffs = equilibrium.payoffs()
    costs = np.zeros((*odds.life, odds.stages, odds.choices), dtype=np.uint8)
    cells = np.arange(odds.life[1])
    for life_a, rows in enumerate(equilibrium.rows, 1):
        checkpoint()
        stakes = payoffs.stakes(life_a)
        for stage in np.flatnonzero(odds.guesser != side).tolist():
            legal, theirs = odds.legal[side, stage], rows[1 - side].take(cells * odds.stages + stage)
            scores = _scores_against(odds, payoffs, life_a, stage, side, theirs)[:, legal]
            own_scores = scores if side == A else -scores
            losses = own_scores.max(axis=1, keepdims=True) - own_scores
            # A state whose choices differ only slightly has no worst one.
            scale = np.maximum(losses.max(axis=1), _ROUNDING + _SLIGHT * stakes)
            costs[life_a - 1, :, stage][:, legal] = (WORST * losses / scale[:, None]).round()
    return costs


def _scores_against(
    odds: Odds, payoffs: Payoffs, life_a: int, stage: int, side: int, theirs: Mixes
) -> Floats:
    """[cell, the side's choice] A's score against `theirs`, the other side's mix in each cell of a row."""
    # An equilibrium uses few choices, and only their payoffs are worked out.
    used, place = np.unique(theirs.choice, return_inverse=True)
    if side == A:
        by_theirs = payoffs.matrices(life_a, stage, columns=used).swapaxes(1, 2)
    else:
        by_theirs = payoffs.matrices(life_a, stage, rows=used)
    # [cell, used choice, branch] Its chance.
    shape = len(by_theirs), len(used), 1 if odds.guesser[stage] == NOBODY else branch_count(odds.moves)
    places = np.ravel_multi_index((theirs.states, place, theirs.branch), shape)
    chances = sums_at(places, theirs.chance, prod(shape)).reshape(shape)
    if odds.guesser[stage] == NOBODY:
        return (chances.swapaxes(1, 2) @ by_theirs)[:, 0]
    against_each = chances.reshape(-1, shape[2]) @ _reaching(shape[2], odds.choices)
    return np.einsum("nuc,nuc->nc", against_each.reshape(by_theirs.shape), by_theirs)
