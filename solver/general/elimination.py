"""The inverse of I - P, for a Markov chain in which duels can be very long.

Where a side waits for a rare mistake, the chance of leaving a loop can be far below rounding, and ordinary
elimination, which subtracts from 1, loses it. Grassmann, Taksar and Heyman (1985) never subtract: the chance
of leaving a place is taken as the sum of the chances of going anywhere else.

Their method is dense, so it is applied to each **component**, a set of places that can all reach each other.
With N for those inverses side by side, and Q for the chances between components,

    (I - P)^-1 = N + N Q N + N Q N Q N + ...

and the sum ends, because no component can be reached twice.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from ...rules.odds import Floats
from .rounds import Sparse

# With a larger component than this, SciPy's ordinary elimination is used.
_LARGEST_COMPONENT = 300

Solver = Callable[[Floats], Floats]


def solvers(step: Sparse, exits: Floats) -> tuple[Solver, Solver]:
    """Functions that multiply a vector by the inverse of I - P, and by its transpose.

    Args:
        step: P, as [place, place].
        exits: [place] The chance of leaving the chain. Some exit can be reached from every place.
    """
    moving: Sparse = csr_array(step - diags_array(step.diagonal()))
    leaving = moving.sum(axis=1) + exits
    _, component = connected_components(moving, connection="strong")
    sizes = np.bincount(component)
    if sizes.max() > _LARGEST_COMPONENT:
        factors = splu((diags_array(leaving) - moving).tocsc())
        return factors.solve, lambda vector: factors.solve(vector, "T")

    edges = moving.tocoo()
    crosses = component[edges.row] != component[edges.col]
    between = csr_array((edges.data[crosses], (edges.row[crosses], edges.col[crosses])), shape=step.shape)
    outwards = between.sum(axis=1) + exits

    alone = np.flatnonzero(sizes[component] == 1)
    parts = [(1 / leaving[alone], alone, alone)]
    for number in np.flatnonzero(sizes > 1):
        places = np.flatnonzero(component == number)
        inverse = _inverse(moving[places][:, places].toarray(), outwards[places])
        parts.append((inverse.ravel(), places.repeat(len(places)), np.tile(places, len(places))))
    data, rows, columns = map(np.concatenate, zip(*parts, strict=True))
    within = coo_array((data, (rows, columns)), shape=step.shape).tocsr()
    return _series(within, between), _series(within.T, between.T)


def _inverse(moving: Floats, outwards: Floats) -> Floats:
    """The inverse for one component, from the chances of moving within it and of leaving it."""
    size = len(moving)
    table: Floats = np.column_stack([moving, outwards, np.eye(size)])
    for place in range(size):
        # Whatever went to this place now goes straight on to where this place leads.
        table[place, place] = 0
        table[place] /= table[place, : size + 1].sum()
        arriving, table[:, place] = table[:, place].copy(), 0
        table[:] += np.outer(arriving, table[place])
    return table[:, size + 1 :]


def _series(within: Sparse, between: Sparse) -> Solver:
    def solve(vector: Floats) -> Floats:
        total = term = within @ vector
        while term.any():
            term = within @ (between @ term)
            total = total + term
        return total

    return solve
