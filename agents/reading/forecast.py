"""A player's next choice, foretold from a reader's notes.

The forecast is a Bayesian mixture of **experts**, with a fixed share for a player who changes their ways.
The experts are perfect play, `CardReader` where the choices are rock-paper-scissors, and many tallies. A
**tally** counts the player's choices in one context, such as "after a loss". Some count the choices as they
are. Others count the opening by its distance from a move of the last round, so that "repeats" or "plays the
next move" is one habit, whatever the move was.
"""

from collections.abc import Hashable, Iterable

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Floats, Ints
from ..nobles.habits import counters_of, result_of
from .card_reader import CardReader
from .notes import Seen

# In each tally, perfect play counts as so many rounds of evidence.
PRIOR = 2.0
# What is left of a tally at each new round in its context.
FADE = 0.99
# The chance in each round that the player changes their ways.
DOUBT = 0.005

# The share of rounds in which even a perfect player is taken to choose at random.
_SLIPS = 0.03
# The first weights of two experts. Each tally starts with 1.
_PERFECT_WEIGHT, _CARD_READER_WEIGHT = 8.0, 24.0
# `Duel.beats` for three choices of which each beats the next, as `CardReader` assumes.
_ROCK_PAPER_SCISSORS = np.roll(np.eye(3, dtype=bool), 1, axis=1)


class PlayerForecast:
    """What one player is likely to choose.

    Args:
        duel: What is played.
        rounds: Those that have been seen so far, the latest last.
    """

    def __init__(self, duel: Duel, rounds: Iterable[Seen]) -> None:
        self._duel = duel
        suits_card_reader = len(duel.slots) == 1 and np.array_equal(duel.beats, _ROCK_PAPER_SCISSORS)
        self._cards = CardReader() if suits_card_reader else None
        self._last: Seen | None = None
        self._tallies: dict[Hashable, Floats] = {}
        self._places = _places_by_origin(duel)
        self._tally_size = int(self._places.max()) + 1
        self._first_counter = [counters[0] if counters else 0 for counters in counters_of(duel)]

        tallies = len(self._contexts(opening=True, hurt=False))
        prior = np.append([_PERFECT_WEIGHT, _CARD_READER_WEIGHT if self._cards else 0.0], np.ones(tallies))
        self._weights = self._prior = prior / prior.sum()
        for seen in rounds:
            self.learn(seen)

    def predict(self, perfect: Floats, opening: bool, hurt: bool) -> Floats:
        """The chance of each of the player's choices in the coming round.

        Args:
            perfect: The mix that perfect play would use.
            opening: Whether it is the first round of a duel.
            hurt: Whether the player is hurt.
        """
        return self._weights @ self._opinions(perfect, opening, hurt)

    def learn(self, seen: Seen) -> None:
        """Weigh the experts by how well they foretold a round, and count it in the tallies."""
        # Only the chance of what was played is read from this, so it may stand for every choice.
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
        """[expert, choice] Each expert's forecast."""
        counts = np.array([tally[places] for tally, places in self._contexts(opening, hurt)])
        shrunk = (counts + PRIOR * perfect) / (counts.sum(axis=1, keepdims=True) + PRIOR)
        return np.vstack([perfect, self._cards.predict() if self._cards else perfect, shrunk])

    def _contexts(self, opening: bool, hurt: bool) -> list[tuple[Floats, Ints]]:
        """Each tally that counts now, with each choice's place in it."""
        last = None if opening else self._last
        if last is None:
            result = their_choice = mine = theirs = counter = None
        else:
            result, their_choice = result_of(last.reveal), last.theirs
            mine, theirs = self._duel.opening_of(last.mine), self._duel.opening_of(last.theirs)
            counter = self._first_counter[last.mine]

        as_they_are = self._places[0]
        keys = None, hurt, result, mine, theirs, their_choice, (theirs, result), (theirs, hurt)
        contexts: list[tuple[Hashable, Ints]] = [(key, as_they_are) for key in keys]
        for origin in (theirs, mine, counter):
            places = as_they_are if origin is None else self._places[origin]
            contexts += [(key, places) for key in (opening, result, (opening, hurt))]
        return [
            (self._tallies.setdefault((expert, key), np.zeros(self._tally_size)), places)
            for expert, (key, places) in enumerate(contexts)
        ]


def _places_by_origin(duel: Duel) -> Ints:
    """[origin, choice] A choice's place in a tally that counts openings from the move `origin`."""
    numbers: dict[tuple[int, ...], int] = {}
    rest = [numbers.setdefault(tuple(moves[1:]), len(numbers)) for moves in duel.choice_moves.tolist()]
    origins = np.arange(len(duel.openings))[:, None]
    distance = (duel.choice_moves[:, 0] - origins) % len(origins)
    return distance * len(numbers) + np.array(rest)
