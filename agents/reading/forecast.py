"""A player's next choice, foretold from a reader's notes.

The forecast is a Bayesian mixture of **experts**, with a fixed share for a player who changes their ways.
The experts are perfect play, `CardReader` where the choices are rock-paper-scissors, and many tallies. A
**tally** counts the player's choices in one context, such as "after a loss". Some count the choices as they
are. Others count the opening by its distance from a move of the last round, so that "repeats" or "plays the
next move" is one habit, whatever the move was.
"""

import copy
import threading
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from ...rules.duel import Duel
from ...rules.match import Reveal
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
# The contexts that are kept have at most so many places for each expert.
_PLACES_KEPT = 50_000
# Copies of a forecast may be on different threads, and two tallies must not get one number.
_NUMBERING = threading.Lock()
# `Duel.beats` for three choices of which each beats the next, as `CardReader` assumes.
_ROCK_PAPER_SCISSORS = np.roll(np.eye(3, dtype=bool), 1, axis=1)


class _Context(NamedTuple):
    """The tallies that count in one round. All tallies lie end to end, and these are places among them.

    Attributes:
        whole: [tally, place] All of its places.
        by_choice: [tally, choice] Where it counts each choice.
        end: The number of places that must exist for it.
    """

    whole: Ints
    by_choice: Ints
    end: int


class _Contexts:
    """Where the tallies of a duel's forecasts lie. It has no counts, so copies of a forecast share it."""

    def __init__(self, duel: Duel) -> None:
        self._duel = duel
        self._places = _places_by_origin(duel)
        self._tally_size = int(self._places.max()) + 1
        self._first_counter = [counters[0] if counters else 0 for counters in counters_of(duel)]
        self._numbers: dict[Hashable, int] = {}
        self._kept: dict[tuple[Reveal | None, bool, bool], _Context] = {}

    def after(self, last: Reveal | None, opening: bool, hurt: bool) -> _Context:
        """The context of the round that follows `last`."""
        key = None if opening else last, opening, hurt
        context = self._kept.get(key)
        if context is None:
            if len(self._kept) * self._tally_size >= _PLACES_KEPT:
                self._kept.clear()
            context = self._kept[key] = self._lay_out(self._tallies(*key))
        return context

    def _lay_out(self, tallies: list[tuple[Hashable, int]]) -> _Context:
        keys, origins = zip(*tallies, strict=True)
        with _NUMBERING:
            numbers = [self._numbers.setdefault(key, len(self._numbers)) for key in enumerate(keys)]
        starts = self._tally_size * np.array(numbers)[:, None]
        whole, by_choice = starts + np.arange(self._tally_size), starts + self._places[list(origins)]
        return _Context(whole, by_choice, self._tally_size * len(self._numbers))

    def _tallies(self, last: Reveal | None, opening: bool, hurt: bool) -> list[tuple[Hashable, int]]:
        """For each expert, the key of its tally that counts now, and the move that it counts from."""
        if last is None:
            result = their_choice = mine = theirs = counter = None
        else:
            result, their_choice = result_of(last), last.theirs
            mine, theirs = self._duel.opening_of(last.mine), self._duel.opening_of(last.theirs)
            counter = self._first_counter[last.mine]

        # Counted from the move 0, the choices are as they are.
        keys = None, hurt, result, mine, theirs, their_choice, (theirs, result), (theirs, hurt)
        tallies: list[tuple[Hashable, int]] = [(key, 0) for key in keys]
        for origin in (theirs, mine, counter):
            tallies += [(key, origin or 0) for key in (opening, result, (opening, hurt))]
        return tallies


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
        self._last: Reveal | None = None
        self._unlearned: Seen | None = None
        self._contexts = _Contexts(duel)
        self._counts: Floats = np.zeros(0)

        tallies = len(self._context(opening=True, hurt=False).whole)
        prior = np.append([_PERFECT_WEIGHT, _CARD_READER_WEIGHT if self._cards else 0.0], np.ones(tallies))
        self._weights = self._prior = prior / prior.sum()
        for seen in rounds:
            self.learn(seen)

    def copy(self) -> "PlayerForecast":
        """The same forecast, which can learn without changing this one."""
        self._catch_up()
        twin = copy.copy(self)
        twin._counts, twin._cards = self._counts.copy(), copy.deepcopy(self._cards)
        return twin

    def predict(self, perfect: Floats, opening: bool, hurt: bool) -> Floats:
        """The chance of each of the player's choices in the coming round.

        Args:
            perfect: The mix that perfect play would use.
            opening: Whether it is the first round of a duel.
            hurt: Whether the player is hurt.
        """
        self._catch_up()
        return self._weights @ self._opinions(perfect, self._context(opening, hurt))

    def learn(self, seen: Seen) -> None:
        """Weigh the experts by how well they foretold a round, and count it in the tallies."""
        # The work waits for the next forecast, since none follows the last round of a rolled duel.
        self._catch_up()
        self._unlearned = seen

    def _catch_up(self) -> None:
        seen, self._unlearned = self._unlearned, None
        if seen is None:
            return
        # Only the chance of what was played is read from this, so it may stand for every choice.
        perfect = (1 - _SLIPS) * seen.expected + _SLIPS / len(self._duel.choices)
        context = self._context(seen.opening, seen.hurt)
        weights = self._weights * self._opinions(perfect, context)[:, seen.theirs]
        self._weights = (1 - DOUBT) * weights / weights.sum() + DOUBT * self._prior
        self._counts[context.whole] *= FADE
        self._counts[context.by_choice[:, seen.theirs]] += 1
        if self._cards:
            self._cards.observe(seen.mine, seen.theirs)
        self._last = seen.reveal

    def _opinions(self, perfect: Floats | float, context: _Context) -> Floats:
        """[expert, choice] Each expert's forecast."""
        counts = self._counts.take(context.by_choice)
        opinions = np.empty((len(self._prior), counts.shape[1]))
        opinions[0] = perfect
        opinions[1] = self._cards.predict() if self._cards else perfect
        opinions[2:] = (counts + PRIOR * perfect) / (counts.sum(axis=1, keepdims=True) + PRIOR)
        return opinions

    def _context(self, opening: bool, hurt: bool) -> _Context:
        """The context of the coming round. Any tally that is new to this forecast starts empty."""
        context = self._contexts.after(self._last, opening, hurt)
        if context.end > len(self._counts):
            self._counts = np.concatenate([self._counts, np.zeros(context.end - len(self._counts))])
        return context


def _places_by_origin(duel: Duel) -> Ints:
    """[origin, choice] A choice's place in a tally that counts openings from the move `origin`."""
    numbers: dict[tuple[int, ...], int] = {}
    rest = [numbers.setdefault(tuple(moves[1:]), len(numbers)) for moves in duel.choice_moves.tolist()]
    origins = np.arange(len(duel.openings))[:, None]
    distance = (duel.choice_moves[:, 0] - origins) % len(origins)
    return distance * len(numbers) + np.array(rest)
