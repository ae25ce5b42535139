"""A duel between two fixed strategies, which is a Markov chain on the places.

**Mathematics.** Let P[p, q] be the chance that a round at the place p leads to q, and r[p] what the endings
that it leads to add to a draw's score. A place from which no ending can be reached is **endless**, and is
worth a draw. With those places' rows of P set to 0, every duel leaves the chain, so I - P has an inverse:

    v = 1/2 + (I - P)^-1 r          the values
    n = start (I - P)^-1            the mean number of rounds at each place

That inverse is I + P + P^2 + ..., which is the quickest way to it where duels are short. Otherwise
`elimination` finds it.
"""

from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from ...rules.odds import Bools, Floats
from ...rules.position import DRAW
from ..stage import meeting_odds
from .rounds import Rounds, Sparse

# A chance so small that it cannot change a sum that is near 1.
_NEGLIGIBLE = 1e-17
_MOST_TERMS = 200
# The pairs of choices of so many states, times the pairs in each, are listed at once.
_BATCH_PAIRS = 2**22


class Chain:
    """The chain of the duel in `rounds`, when A plays the strategy `of_a` and B plays `of_b`."""

    def __init__(self, rounds: Rounds, of_a: Floats, of_b: Floats) -> None:
        chances = _one_round(rounds, of_a, of_b)
        self._ending_score = rounds.ending_score
        self._step, self._ends = chances[:, : rounds.places], chances[:, rounds.places :]
        self.is_endless = np.zeros(rounds.places, dtype=bool)
        self._terms = self._terms_needed()
        self._solve, self._solve_transposed = (
            partial(self._series, self._step),
            partial(self._series, self._step.T),
        )
        if not self._terms:
            # SciPy's graph routines and its elimination are slow to import, and short duels need neither.
            from .elimination import solvers

            self.is_endless = ~self._can_end()
            step = csr_array(diags_array(1.0 * ~self.is_endless) @ self._step)
            self._solve, self._solve_transposed = solvers(step, self._ends.sum(axis=1) + self.is_endless)

    def values(self) -> Floats:
        """[place] A's expected score."""
        return DRAW + self._solve(self._ends @ (self._ending_score - DRAW))

    def visits(self, start: Floats) -> Floats:
        """[place] The mean number of rounds, from these chances of starting. Endless play counts once."""
        return self._solve_transposed(start)

    def endings(self, visits: Floats) -> Floats:
        """[ending] Its chance, after these `visits`."""
        return visits @ self._ends

    def _terms_needed(self) -> int | None:
        """After how many rounds every duel is surely over, or None if that takes long."""
        going_on = np.ones(self._step.shape[0])
        for terms in range(1, _MOST_TERMS):
            going_on = self._step @ going_on
            if going_on.max() < _NEGLIGIBLE:
                return terms
        return None

    def _series(self, step: Sparse, term: Floats) -> Floats:
        total = term.copy()
        for _ in range(self._terms or 0):
            term = step @ term
            total += term
        return total

    def _can_end(self) -> Bools:
        from scipy.sparse.csgraph import dijkstra

        exits = np.flatnonzero(self._ends.sum(axis=1))
        if not len(exits):
            return np.zeros(self._step.shape[0], dtype=bool)
        return np.isfinite(dijkstra(self._step.T > 0, indices=exits, unweighted=True, min_only=True))


def _one_round(rounds: Rounds, of_a: Floats, of_b: Floats) -> Sparse:
    """[place, place or ending] The chances of one round."""
    if of_a.shape[1] == 1:
        return rounds.transitions(*_independent_meetings(of_a[:, 0], of_b[:, 0]))
    parts, size = [], max(_BATCH_PAIRS // rounds.odds.choices**2, 1)
    for start in range(0, len(of_a), size):
        meetings = meeting_odds(of_a[start : start + size], of_b[start : start + size])
        state, a, b = np.nonzero(meetings)
        parts.append((start + state, a, b, meetings[state, a, b]))
    return rounds.transitions(*map(np.concatenate, zip(*parts, strict=True)))


def _independent_meetings(of_a: Floats, of_b: Floats) -> tuple[Any, ...]:
    """Each state, pair of choices and chance, for mixes [state, choice] in a game without the guess."""
    state, a = np.nonzero(of_a)
    # Each of A's entries is paired with all of B's in the same state.
    entry, b = np.nonzero((of_b > 0)[state])
    state, a = state[entry], a[entry]
    return state, a, b, of_a[state, a] * of_b[state, b]
