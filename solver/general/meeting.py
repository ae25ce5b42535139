"""Where two fixed strategies take a duel, from one start.

A `Chain` answers this exactly, but multiplies out the exchanges for every pair of choices that can meet.
Where those are very many, it is quicker to carry the chances forward a round at a time until none is left.
"""

import numpy as np

from ...rules.odds import Floats
from ...rules.position import DRAW
from ..branches import NO_GUESS, reaching
from ..flow import Flow
from .chains import Chain
from .rounds import Rounds

# With more pairs of choices than this over all states, a chain of several exchanges is slow to make.
_MANY_MEETINGS = 100_000
# Working a round at a time is given up if so many rounds do not halve what is left to do.
PATIENCE = 20
# It ends when the chance that the duel is still going on is below this.
_LEFT_OUT = 1e-13


def is_dense(rounds: Rounds, *strategies: Floats) -> bool:
    """Whether the strategies use so many choices that working a round at a time should be tried first."""
    used = [np.count_nonzero(strategy, axis=(1, 2)) for strategy in strategies]
    return not rounds.is_one_exchange and np.prod(used, axis=0).sum() > _MANY_MEETINGS


def meet(rounds: Rounds, of_a: Floats, of_b: Floats, start: int) -> tuple[Floats, Floats, float]:
    """Follow two strategies from the place `start`.

    Returns:
        [place] The mean number of rounds there, [ending] its chance, and the chance of endless play.
    """
    here, visits, endings = np.zeros(rounds.places), np.zeros(rounds.places), 0 * rounds.ending_score
    here[start] = 1
    if is_dense(rounds, of_a, of_b):
        left, right = _with_answers(of_a, of_b), _with_answers(of_b, of_a)
        going_on = [1.0]
        while going_on[-1] > _LEFT_OUT and is_halving(going_on):
            visits += here
            arrived = rounds.carry(left * (here[rounds.place] * rounds.chance)[:, None, None], right)
            here, endings = arrived[: rounds.places], endings + arrived[rounds.places :]
            going_on.append(here.sum())
        if going_on[-1] <= _LEFT_OUT:
            return visits, endings, 0.0

    chain = Chain(rounds, of_a, of_b)
    later = chain.visits(here)
    return visits + later, endings + chain.endings(later), float(later[chain.is_endless].sum())


def flow_of(rounds: Rounds, visits: Floats, endings: Floats, endless: float) -> Flow:
    """The result of `meet`, with its `visits` as a value grid is laid out, as the solver's face gives it."""
    scores = rounds.ending_score
    win, draw, loss = (float(endings[kind].sum()) for kind in (scores > DRAW, scores == DRAW, scores < DRAW))
    return Flow(win, draw + endless, loss, endless, float(endings @ scores) + DRAW * endless, visits)


def is_halving(amounts: list[float]) -> bool:
    """Whether the amounts left after each round so far are falling fast enough to go on."""
    return len(amounts) <= PATIENCE or amounts[-1] <= amounts[-1 - PATIENCE] / 2


def _with_answers(mine: Floats, theirs: Floats) -> Floats:
    """My strategy, with my mix copied to each branch of the other's guess, for the choices that lead there.

    The chance that two choices meet is then the sum, over the branches, of the product of their chances.
    """
    they_guess = theirs[:, NO_GUESS + 1 :].any(axis=(1, 2))
    result = mine.copy()
    result[they_guess] = mine[they_guess, NO_GUESS, None] * reaching(*mine.shape[1:])
    return result
