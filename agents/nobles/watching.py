"""What a player does who knows a noble's tells, and takes them at their word."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...rules.odds import Floats
from ...rules.position import NOBODY, A, B
from ...solver.solution import equilibrium_of
from .habits import Habits

NO_REPLY = -1
"""Stands for the choice, where no tell gives a reason to leave perfect play."""

# A gain no larger than this is only rounding.
_ROUNDING = 1e-12


class Watching:
    """The best answer to each tell, in every position. Several kinds of player may share one.

    Args:
        habits: The noble's.
        tells: The numbers of the habits that are known. By default, all that have a tell.
    """

    def __init__(self, habits: Habits, tells: Sequence[int] | None = None) -> None:
        self.duel, self.side = habits.duel, 1 - habits.side
        self._habits = habits
        if tells is None:
            tells = [number for number, habit in enumerate(habits.style.habits) if habit.tell]
        self._tells = tells
        self._equilibrium = equilibrium_of(self.duel)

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
    def replies(self) -> NDArray[np.int16]:
        """[life of A - 1, life of B - 1, memory, stage] The best choice if the tell is true, or NO_REPLY."""
        odds, me = self.duel.odds, self.side
        stage_games = self._equilibrium.payoffs()
        replies = np.full((*odds.life, len(self._habits.recalls), odds.stages), NO_REPLY, dtype=np.int16)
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
                replies[life_a - 1, :, :, stage] = np.where(pays, best.argmax(axis=2), NO_REPLY)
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
