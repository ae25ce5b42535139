"""A Stable-Baselines3 policy in its seat. It is shown just what the environments would show it."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...agents.observations import Observer, Singles, columns_of, history_in
from ...agents.player import Player, opens_with
from ...agents.view import View, Views
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.match import Reveal
from ...rules.odds import Floats
from ...solver.branches import NO_GUESS
from .policy import FrozenPolicy, Hidden

# The moment in which a side waits for the guesser is an `Observer`'s last.
_WAITING = -1


class PolicyPlayer(Player):
    """A policy with no hidden state, though it may be shown past rounds.

    Raises InputError if the duel has other moves than `features` show, or lacks one of them.
    """

    def __init__(
        self, name: str, policy: FrozenPolicy, features: Sequence[str], duel: Duel, side: int
    ) -> None:
        super().__init__(name, duel, side)
        self._policy = policy
        self._history = history_in(features)
        self.watches = self._history > 0 or policy.recurrent
        self._observer = Observer(duel, features)
        names = self._observer.names(self._history)
        if duel.features.move_features(features) != duel.features.move_features(names):
            raise InputError("the model was trained with another table of moves. Train one with these rules.")
        self._columns = columns_of(features, names)
        self.new_duel()

    def _observations(self, views: Views) -> Singles:
        return self._observer.observe(views, self._past, self._history).take(self._columns, axis=1)

    def mix_batch(self, views: Views) -> Floats:
        return self._as_played(self._policy.chances(self._observations(views), views.legal), views)

    def observe(self, view: View, reveal: Reveal) -> None:
        if self._history:
            self._past = (*self._past, reveal)[-self._history :]

    def new_duel(self) -> None:
        self._past: tuple[Reveal, ...] = ()

    def fresh(self) -> Player:
        if not self.watches:
            return self
        twin = copy.copy(self)
        twin._entries = {}
        twin.new_duel()
        return twin


class RecurrentPlayer(PolicyPlayer):
    """A policy with a hidden state, which moves on once for each step that the environment would take.

    Asking for a mix leaves that state alone. `observe` takes it through the whole round.

    Attributes:
        waits: Whether it has a step of waiting while the other side guesses, as it does in self-play.
    """

    waits = False

    def new_duel(self) -> None:
        super().new_duel()
        self._hidden: Hidden = None
        self._guess: int | None = None

    def mix(self, view: View) -> Floats:
        if view.guess is not None:
            self.named(view.guess)
        return super().mix(view)

    def mix_batch(self, views: Views) -> Floats:
        chances = self._policy.chances(self._observations(views), views.legal, self._hidden)
        for place in np.flatnonzero(views.branch != NO_GUESS):
            # Before an answer, it has seen the step in which it named the move.
            answered = views.take(np.array([place]))
            hidden = self._after(replace(answered, branch=np.array([NO_GUESS])), self._hidden)
            chances[place] = self._policy.chances(self._observations(answered), answered.legal, hidden)[0]
        return self._as_played(chances, views)

    def named(self, guess: int) -> None:
        self._guess = guess

    def observe(self, view: View, reveal: Reveal) -> None:
        start = replace(view, guess=None, answer=None)
        steps = [Views.of([start])]
        if start.naming:
            guess = self._guess if view.guess is None else view.guess
            guess = self._likeliest_guess(start, reveal) if guess is None else guess
            steps.append(Views.of([self._answered(start, guess, reveal)]))
        elif start.they_guess and self.waits:
            steps.append(replace(steps[0], branch=np.array([_WAITING])))
        for step in steps:
            self._hidden = self._after(step, self._hidden)
        self._guess = None
        super().observe(view, reveal)

    def _after(self, step: Views, hidden: Hidden) -> Hidden:
        return self._policy.after(self._observations(step), hidden)

    def _answered(self, start: View, guess: int, reveal: Reveal) -> View:
        return replace(start, guess=guess, answer=self.duel.answer(guess, reveal.theirs))

    def _likeliest_guess(self, start: View, reveal: Reveal) -> int:
        """A reveal does not show the guess, so a copy that only follows the duel must infer it."""
        named = self.mix_batch(Views.of([start]))[0] @ opens_with(self.duel)
        answered = Views.of([self._answered(start, guess, reveal) for guess in range(len(named))])
        return int((named * self.mix_batch(answered)[:, reveal.mine]).argmax())
