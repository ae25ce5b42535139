"""What each choice costs against the other side's equilibrium mix, in every state."""

import numpy as np
from numpy.typing import NDArray

from ..rules.odds import Odds
from ..rules.position import A
from .equilibrium import Equilibrium
from .stage import against_each

WORST = 255
"""The rank of a state's worst choice."""

_ROUNDING = 1e-13
# Costs below this share of what is at stake may come from the solver's tolerance alone.
_SLIGHT = 1e-3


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
        stakes = payoffs.stakes(life_a)
        for stage in np.flatnonzero(odds.guesser != side).tolist():
            matrices, legal = payoffs.matrices(life_a, stage), odds.legal[side, stage]
            theirs = against_each(rows[1 - side].take(cells * odds.stages + stage).dense(odds))
            scores = np.einsum("nab,nba->na" if side == A else "nab,nab->nb", matrices, theirs)[:, legal]
            own_scores = scores if side == A else -scores
            losses = own_scores.max(axis=1, keepdims=True) - own_scores
            # A state whose choices differ only slightly has no worst one.
            scale = np.maximum(losses.max(axis=1), _ROUNDING + _SLIGHT * stakes)
            costs[life_a - 1, :, stage][:, legal] = (WORST * losses / scale[:, None]).round()
    return costs
