"""Where an agent loses its score to the best reply.

In each position it gives away the value there, less the mean value after the round. Weighted by how
often the positions arise, these add up to its exploitability, if all duels end. A cost is negative where
the reply gives something up to reach a larger leak.
"""

from typing import NamedTuple

import numpy as np

from ...rules.position import A, B
from ...solver.equilibrium import Equilibrium
from ...solver.progress import Progress, split
from ...solver.stage import meeting_odds
from ..view import View
from .best_reply import BestReply

# A position with fewer visits than this is passed over.
_RARE = 1e-12
# A leak no larger than this is only rounding.
_ROUNDING = 1e-9


class Leak(NamedTuple):
    """A position in which an agent gives something away.

    Attributes:
        view: The position, as the agent sees it.
        visits: How many times a duel it arises.
        cost: The score that is given away each time.
    """

    view: View
    visits: float
    cost: float

    @property
    def total(self) -> float:
        """Its share of the exploitability."""
        return self.visits * self.cost


def find_leaks(
    reply: BestReply, equilibrium: Equilibrium, most: int | None, progress: Progress | None = None
) -> list[Leak]:
    """The `most` largest leaks of a reply's target, by total. With None, all of them, the negative too."""
    target, odds = reply.target, reply.duel.odds
    payoffs = equilibrium.payoffs()
    leaks: list[Leak] = []
    following, searching = split(progress, [1, 6])
    lives_a = np.flatnonzero(reply.follow(following).visits.max(axis=(1, 2)) > _RARE).tolist()
    following(1, 1)
    for done, life_a in enumerate(lives_a, 1):
        views, rows = target.row_views(life_a), reply.both_rows(life_a)
        # [state of the row] The visits to its phase, times the chance of its stage.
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
            cost_to_a = np.einsum("nab,nab->n", change, payoffs.matrices(life_a, stage, cells))
            costs[states] = cost_to_a if target.side == A else -cost_to_a
        totals = visits * costs
        shown = abs(totals) > _RARE if most is None else totals > _ROUNDING
        best = [state for state in np.argsort(-totals, kind="stable")[:most] if shown[state]]
        leaks += [Leak(views[state], float(visits[state]), float(costs[state])) for state in best]
        leaks = sorted(leaks, key=lambda leak: -leak.total)[:most]
        searching(done, len(lives_a))
    return leaks
