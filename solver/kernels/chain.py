"""The Markov chain among the phases of one cell, when both sides' mixes are fixed.

**Mathematics.** Let P[p, q] be the chance that a round in phase p loops to phase q, and r[p] the sum over the
exits of chance times worth. The values solve v = r + P v. They are found by the state reduction of
Grassmann, Taksar and Heyman (1985), which is Gaussian elimination with 1 - P[p, p] replaced by the sum of the
row's other chances. Nothing is subtracted, so an exit with a chance of 1e-20 still counts in full. That
matters, because a duelist who can stall will wait for a mistake however rare.

**Layout.** A chain is [phase, phases + 3]. The first `phases` columns are P. After them come, at `phases +
LEAVE`, the chance of an exit; at `phases + REWARD`, r; and at `phases + TOTAL`, room for `eliminate`.
"""

import numpy as np

from ...rules.odds import Floats
from ..jit import inner
from .model import Model

LEAVE, REWARD, TOTAL = 0, 1, 2


def new_chain(model: Model) -> Floats:
    """Room for the chain of one of the model's cells."""
    return np.zeros((model.phases, model.phases + 3))


@inner
def clear(array: Floats) -> None:
    """Set every number of a two-dimensional array to 0."""
    for row in range(array.shape[0]):
        for column in range(array.shape[1]):
            array[row, column] = 0


@inner
def eliminate(chain: Floats, draw_worth: float) -> None:
    """Remove each phase in turn from the chain, where play that never ends is worth `draw_worth`.

    Afterwards a row's later columns say where play goes when it moves on to a later phase or an exit. TOTAL
    is the chance that it moves on before it comes back, which is 0 where play goes round for ever.
    """
    phases = len(chain)
    for phase in range(phases):
        total = 0.0
        for column in range(phase + 1, phases + LEAVE + 1):
            total += chain[phase, column]
        if total > 1e-300:
            chain[phase, phases + TOTAL] = total
            for column in range(phase + 1, phases + TOTAL):
                chain[phase, column] /= total
        else:
            chain[phase, phases + LEAVE] = 1.0
            chain[phase, phases + REWARD] = draw_worth
        for later in range(phase + 1, phases):
            chance = chain[later, phase]
            if chance > 0:
                for column in range(phase + 1, phases + TOTAL):
                    chain[later, column] += chance * chain[phase, column]


@inner
def solve_chain(chain: Floats, worth: Floats, draw_worth: float) -> float:
    """Set `worth[phase]` to the chain's values, and give the largest change. The chain is overwritten."""
    eliminate(chain, draw_worth)
    phases = len(chain)
    change = 0.0
    for phase in range(phases - 1, -1, -1):
        value = chain[phase, phases + REWARD]
        for later in range(phase + 1, phases):
            value += chain[phase, later] * worth[later]
        change = max(change, abs(value - worth[phase]))
        worth[phase] = value
    return change
