"""Assumptions about the person who faces a noble, as agents. They are models, not measurements."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.odds import Floats, Ints
from ...rules.position import NOBODY, A, B
from ...solver.branches import NO_GUESS
from ...solver.memory import mirrored
from ...solver.mixes import Mixes, blended, even_mixes, plain_mixes
from ...solver.solution import equilibrium_of
from ..player import RowPlayer
from .habits import Habits

# A gain no larger than this is only rounding.
_ROUNDING = 1e-12
# Stands for the choice, where no tell gives a reason to leave perfect play.
_NO_REPLY = -1


class Kind(NamedTuple):
    """A kind of player, who plays the equilibrium in the rounds that these shares leave over.

    Attributes:
        watching: The share of rounds in which they act on a tell, if one applies.
        careless: The share in which they choose at random.
        described: The same in words.
        name: What users are told that they are called.
    """

    watching: float
    careless: float
    described: str
    name: str


KINDS = {
    "casual": Kind(
        0.5,
        0.25,
        "acts on a tell half the time, picks at random a quarter, and otherwise plays safe",
        "casual",
    ),
    "watchful": Kind(
        1.0, 0.0, "knows the style's tells, always acts on them, and otherwise plays safe", "watchful"
    ),
    # The equilibrium often wins less than the others do, which nobody expects of a player called perfect.
    "perfect": Kind(
        0.0, 0.0, "cannot be outguessed, but ignores the tells, and so punishes no habit", "safe"
    ),
}


class Person(RowPlayer):
    """A player who faces a noble. While they hold the guess they play the equilibrium.

    Args:
        kind: One of `KINDS`.
        habits: The noble's.
        tells: The numbers of the habits that they know. By default, all that have a tell.
    """

    def __init__(self, kind: str, habits: Habits, tells: Sequence[int] | None = None) -> None:
        super().__init__(f"{kind} player", habits.duel, 1 - habits.side)
        self._kind = KINDS[kind]
        self._habits = habits
        if tells is None:
            tells = [number for number, habit in enumerate(habits.style.habits) if habit.tell]
        self._tells = tells
        self._equilibrium = equilibrium_of(self.duel)
        self.memories = len(habits.recalls)

    @cached_property
    def next_memory(self) -> Ints:
        return mirrored(self._habits.next_memory)

    def row(self, life_a: int) -> Mixes:
        odds, views, kind = self.duel.odds, self.row_views(life_a), self._kind
        # Perfect and even play have no memory, so their rows are numbered without it.
        states = (views.life_b - 1) * odds.stages + views.stage
        parts = []
        if kind.careless:
            parts.append((self._even.take(states), kind.careless * ~views.naming))
        if kind.watching:
            replies = self._replies[life_a - 1].ravel().astype(np.int64)
            choices = np.maximum(replies, 0)
            parts.append((plain_mixes(choices), kind.watching * (replies != _NO_REPLY)))
        rest = np.ones(len(views)) - sum(weight for _, weight in parts)
        return blended([*parts, (self._equilibrium.rows[life_a - 1][self.side].take(states), rest)])

    @cached_property
    def _even(self) -> Mixes:
        """A row of even play, with no entries where they hold the guess."""
        even = even_mixes(self.duel.odds, self.side)
        plain = even.branch == NO_GUESS
        return Mixes.of(
            len(even.start) - 1, even.states[plain], NO_GUESS, even.choice[plain], even.chance[plain]
        )

    @cached_property
    def _claims(self) -> Floats:
        """[mood, memory, stage, move] What the first tell that applies promises of the noble's opening."""
        claims = np.zeros(self._habits.openings.shape)
        # Earlier tells come later here, so that they overwrite the others.
        for number in reversed(self._tells):
            urges = self._habits.urges(number)
            count = urges.sum(axis=3, keepdims=True)
            claims = np.where(
                count, self._habits.style.habits[number].chance * urges / np.maximum(count, 1), claims
            )
        return claims

    @cached_property
    def _replies(self) -> NDArray[np.int16]:
        """[life of A - 1, life of B - 1, memory, stage] The best choice if the tell is true, or _NO_REPLY."""
        odds, me = self.duel.odds, self.side
        stage_games = self._equilibrium.payoffs()
        replies = np.full((*odds.life, self.memories, odds.stages), _NO_REPLY, dtype=np.int16)
        cells = np.arange(odds.life[B])
        for life_a, rows in enumerate(self._equilibrium.rows, 1):
            claims = self._claims[self._habits.moods(life_a)]
            for stage in np.flatnonzero(odds.guesser == NOBODY).tolist():
                matrices = stage_games.matrices(life_a, stage)
                payoffs = matrices if me == A else -matrices.transpose(0, 2, 1)
                # [cell, 1, choice] Each side's equilibrium mix, on the branch NO_GUESS.
                mine, theirs = (
                    rows[side].take(cells * odds.stages + stage).dense(odds)[:, :1] for side in (me, 1 - me)
                )
                believed = self._believed(claims[:, :, stage], theirs, stage)
                # [cell, memory, my choice] What each choice scores if they are right.
                gains = believed @ payoffs.transpose(0, 2, 1)
                best = np.where(odds.legal[me, stage], gains, -np.inf)
                pays = claims[:, :, stage].any(axis=2) & (
                    best.max(axis=2) - (gains * mine).sum(axis=2) > _ROUNDING
                )
                replies[life_a - 1, :, :, stage] = np.where(pays, best.argmax(axis=2), _NO_REPLY)
        return replies

    def _believed(self, claims: Floats, perfect: Floats, stage: int) -> Floats:
        """[cell, memory, choice] What they expect of the noble.

        A tell speaks of the opening alone. For the rest of the choice, and for whatever chance the tell
        leaves over, they expect perfect play.

        Args:
            claims: [cell, memory, opening] What the tell promises.
            perfect: [cell, 1, choice] The noble's equilibrium mix.
            stage: Where the noble chooses.
        """
        opening = self.duel.choice_moves[:, 0]
        legal = self.duel.odds.legal[1 - self.side, stage]
        # [cell, 1, choice] How often perfect play has the same later moves, whatever it opens with.
        later_moves = (perfect @ self._same_later_moves) * legal
        # An opening may go with none of those, and then each choice that it allows is as likely.
        same_opening = opening[:, None] == opening
        later_moves = np.where(later_moves @ same_opening > 0, later_moves, legal)
        total = later_moves @ same_opening
        follow_up = later_moves / np.where(total > 0, total, 1)
        return claims[:, :, opening] * follow_up + (1 - claims.sum(axis=2, keepdims=True)) * perfect

    @cached_property
    def _same_later_moves(self) -> Floats:
        """[choice, choice] 1 where two choices differ in their opening at most."""
        later = self.duel.choice_moves[:, 1:]
        return (later[:, None] == later).all(axis=2).astype(float)
