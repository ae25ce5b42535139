"""Which choices an equilibrium could use, whichever equilibrium it is.

A choice in any optimal mix is a best reply to every optimal mix of the other side. So one that is no
best reply to the solved mix is in no optimal mix. A choice that passes is only not ruled out.
"""

import numpy as np

from ..rules.odds import Bools, Floats, Odds
from ..rules.position import A, B
from .equilibrium import Equilibrium
from .highs import answers
from .rows import StageMatrices
from .stage import against_each

SETTLED = 1e-9
"""Positions with less than this at stake are left out: there, any choice will do."""
TIE = 1e-6
"""As a share of what is at stake. It is far above the solver's error, so a near tie rules nothing out."""


def usable_choices(odds: Odds, equilibrium: Equilibrium) -> Bools:
    """[side, choice] In any position of a phase that such choices lead to. All, if nothing is at stake."""
    stages = StageMatrices(odds, equilibrium.model, equilibrium.blows, equilibrium.values)
    usable = np.zeros((odds.stages, 2, odds.choices), dtype=bool)
    for life_a, rows in enumerate(equilibrium.rows, 1):
        worth = stages.worth(life_a)
        stake = np.ptp(worth, axis=1)
        cells = np.flatnonzero(stake > SETTLED)
        for stage in range(odds.stages if len(cells) else 0):
            matrices = stages.matrices(worth[cells], stage) / stake[cells, None, None]
            for side, payoffs in ((A, matrices), (B, -matrices.transpose(0, 2, 1))):
                theirs = against_each(rows[1 - side].take(cells * odds.stages + stage).dense(odds))
                chances = theirs.transpose(0, 2, 1)
                usable[stage, side] |= _best_replies(odds, payoffs, chances, stage, side)
    found = np.asarray(usable[_reached(odds, usable)[odds.phase]].any(axis=0))
    return found if found.any() else ~found


def _best_replies(odds: Odds, payoffs: Floats, chances: Floats, stage: int, side: int) -> Bools:
    """Both are [cell, my choice, their choice]."""
    if odds.guesser[stage] != side:
        gains = np.where(odds.legal[side, stage], (payoffs * chances).sum(axis=2), -np.inf)
        return (gains >= gains.max(axis=1, keepdims=True) - TIE).any(axis=0)
    told = answers(odds.moves)
    gains = np.einsum("gat,nmt->ngam", told, payoffs * chances)
    best = gains.max(axis=3, keepdims=True)
    naming = best.sum(axis=2, keepdims=True)
    arises = np.einsum("gat,nt->nga", told, chances[:, 0])[..., None] > 0
    return ((gains >= best - TIE) & (naming >= naming.max(axis=1, keepdims=True) - TIE) & arises).any(
        axis=(0, 1, 2)
    )


def _reached(odds: Odds, usable: Bools) -> Bools:
    """[phase]"""
    table, a, b, outcome = odds.transitions.T
    leads = np.eye(odds.phases, dtype=bool)
    for stage in range(odds.stages):
        rows = table == odds.table[stage]
        played = usable[stage, A, a[rows]] & usable[stage, B, b[rows]]
        leads[odds.phase[stage], odds.next_phase[outcome[rows][played]]] = True
    reached = leads[0]
    for _ in range(odds.phases):
        reached = np.asarray(leads[reached].any(axis=0))
    return reached
