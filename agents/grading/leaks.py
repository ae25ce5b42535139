"""Where an agent loses its score to the best reply.

In each position it gives away the value there, less the mean value after the round. Weighted by how
often the positions arise, these add up to its exploitability, if all duels end. A cost is negative where
the reply gives something up to reach a larger leak.
"""

from typing import NamedTuple

import numpy as np

from ...rules.position import A, B
from ...solver.equilibrium import Equilibrium
from ...solver.stage import meeting_odds
from ..view import View
from .best_reply import BestReply

_RARE = 1e-12
_NOTHING = 1e-9


class Leak(NamedTuple):
    view: View
    """The position, as the graded agent sees it."""
    visits: float
    """How many times a duel it arises."""
    cost: float
    """The score that is given away each time."""

    @property
    def total(self) -> float:
        return self.visits * self.cost


def find_leaks(reply: BestReply, equilibrium: Equilibrium, most: int | None) -> list[Leak]:
    """The largest, by their total. With `most` as None, all of them, the negative too."""
    target, odds = reply.target, reply.duel.odds
    payoffs = equilibrium.payoffs()
    leaks: list[Leak] = []
    for life_a in np.flatnonzero(reply.flow.visits.max(axis=(1, 2)) > _RARE).tolist():
        views, rows = target.row_views(life_a), reply.both_rows(life_a)
        visits = (reply.flow.visits[life_a, reply.odds.phase, 1:].T * reply.odds.chance).ravel()
        costs = np.zeros_like(visits)
        for stage in np.unique(views.stage[visits > _RARE]).tolist():
            states = np.flatnonzero((views.stage == stage) & (visits > _RARE))
            cells = views.life_b[states] - 1
            played = meeting_odds(*(row.take(states).dense(odds) for row in rows))
            solved = [
                row.take(cells * odds.stages + stage).dense(odds) for row in equilibrium.rows[life_a - 1]
            ]
            change = meeting_odds(solved[A], solved[B]) - played
            costs[states] = (1 - 2 * target.side) * np.einsum(
                "nab,nab->n", change, payoffs.matrices(life_a, stage, cells)
            )
        totals = visits * costs
        shown = abs(totals) > _RARE if most is None else totals > _NOTHING
        best = [state for state in np.argsort(-totals, kind="stable")[:most] if shown[state]]
        leaks += [Leak(views[state], float(visits[state]), float(costs[state])) for state in best]
        leaks = sorted(leaks, key=lambda leak: -leak.total)[:most]
    return leaks
