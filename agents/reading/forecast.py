"""A player's next script or card, foretold from a reader's notes."""

from collections.abc import Hashable, Iterable

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Floats, Ints
from ..nobles.habits import beats, opening_of, result_of
from .card_reader import CardReader
from .notes import Seen

PRIOR = 2.0
"""Perfect play counts as so many rounds of evidence in each tally."""
FADE = 0.99
"""What is left of a tally at each new round in its context."""
DOUBT = 0.005
"""The chance in each round that the player changes their ways."""
_SLIPS = 0.03


class PlayerForecast:
    """A Bayesian mixture of perfect play, of `CardReader` in Flurry, and of tallies that know the duel.

    A tally counts choices in one context: as they are, or measured from a move of the last round.
    """

    def __init__(self, duel: Duel, rounds: Iterable[Seen]) -> None:
        self._duel, self._cards = duel, None if duel.guesses else CardReader()
        self._last: Seen | None = None
        self._tallies: dict[Hashable, Floats] = {}
        choices, firsts = np.arange(len(duel.choices)), np.arange(duel.odds.moves)
        # [move, choice] Each choice's place in a tally that is measured from that move.
        self._from = (choices - len(choices) // len(firsts) * firsts[:, None]) % len(choices)
        self._from_counter = self._from[beats(duel).argmax(axis=0)]
        prior = np.append([8.0, 24.0 if self._cards else 0.0], np.ones(len(self._contexts(True, False))))
        self._weights = self._prior = prior / prior.sum()
        for seen in rounds:
            self.learn(seen)

    def predict(self, perfect: Floats, opening: bool, hurt: bool) -> Floats:
        """`perfect` is the mix that perfect play would use."""
        return self._weights @ self._opinions(perfect, opening, hurt)

    def learn(self, seen: Seen) -> None:
        # Only the chance of what was played is needed. Even a perfect player is allowed a slip.
        choices = len(self._duel.choices)
        perfect = np.full(choices, (1 - _SLIPS) * seen.expected + _SLIPS / choices)
        weights = self._weights * self._opinions(perfect, seen.opening, seen.hurt)[:, seen.theirs]
        self._weights = (1 - DOUBT) * weights / weights.sum() + DOUBT * self._prior
        for tally, places in self._contexts(seen.opening, seen.hurt):
            tally *= FADE
            tally[places[seen.theirs]] += 1
        if self._cards:
            self._cards.observe(seen.mine, seen.theirs)
        self._last = seen

    def _opinions(self, perfect: Floats, opening: bool, hurt: bool) -> Floats:
        counts = np.array([tally[places] for tally, places in self._contexts(opening, hurt)])
        shrunk = (counts + PRIOR * perfect) / (counts.sum(axis=1, keepdims=True) + PRIOR)
        return np.vstack([perfect, self._cards.predict() if self._cards else perfect, shrunk])

    def _contexts(self, opening: bool, hurt: bool) -> list[tuple[Floats, Ints]]:
        """Each tally that counts now, and each choice's place in it."""
        plain, last = self._from[0], None if opening else self._last
        result = last and result_of(last.reveal)
        mine, theirs = (last and opening_of(self._duel, int(last[side])) for side in (0, 1))
        keys = None, hurt, result, mine, theirs, last and last.theirs, (theirs, result), (theirs, hurt)
        contexts: list[tuple[Hashable, Ints]] = [(key, plain) for key in keys]
        for origin, table in ((theirs, self._from), (mine, self._from), (mine, self._from_counter)):
            places = plain if origin is None else table[origin]
            contexts += [(key, places) for key in (opening, result, (opening, hurt))]
        return [
            (self._tallies.setdefault((number, key), np.zeros(len(plain))), places)
            for number, (key, places) in enumerate(contexts)
        ]
