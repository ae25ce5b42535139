"""The chances for each row of a card that come nearest to a noble's play."""

import numpy as np

from ...rules.odds import Floats, Ints, sums_at
from ...rules.position import A, B
from .banded import HABIT, OPENING
from .bands import NO_ROW, Bands, Row
from .dice import shares
from .habit_list import HabitList
from .replacement import Replacement
from .survey import Survey

# The steps of expectation-maximisation that allow for replaced rolls.
_CORRECTIONS = 50


class Fitter:
    """Fits the rows of one card to any agent's play. Positions are weighted as the survey weights them."""

    def __init__(self, survey: Survey, bands: Bands, habit_list: HabitList, replacement: Replacement) -> None:
        self._survey = survey
        self._bands = bands
        self._habit_list = habit_list
        self._replacement = replacement
        self._by_habit = habit_list.chances[survey.moods]
        by_bin = bands.row_numbers[np.ix_(*(bands.band(side, survey.lives[side]) for side in (A, B)))]
        # [position, branch] The number of its row.
        self._row_numbers: Ints = np.broadcast_to(by_bin[:, :, None], survey.play.shape[:5])

    def fit(self, play: Floats, most_habit: float) -> Floats:
        """[row, slot, entry] The chances of every roll. They are all 0 in a row that the play never uses.

        Args:
            play: As `Survey.play_of` gives it.
            most_habit: The largest chance that the entry HABIT may have.
        """
        slots, moves = play.shape[-2:]
        chances = np.zeros((len(self._bands.rows), slots, moves + 1))
        for number, row in enumerate(self._bands.rows):
            if row.kind == "naming":
                named = list(self._bands.named)
                chances[number, OPENING, named] = shares(self._survey.naming(play)[named])
            else:
                self._fit_row(
                    chances[number], number, row, play, most_habit if self._habit_list.needed else 0
                )
        return chances

    def row_weights(self) -> Floats:
        """[row] How much each row matters."""
        weights = self._survey.weights[..., None] * self._survey.play[..., OPENING, :].sum(axis=-1)
        has_row = self._row_numbers != NO_ROW
        return sums_at(self._row_numbers[has_row], weights[has_row], len(self._bands.rows))

    def _fit_row(self, chances: Floats, number: int, row: Row, play: Floats, most_habit: float) -> None:
        """Fill in one row's `chances[slot, entry]`."""
        covered = self._row_numbers[..., row.branch] == number
        played = play[..., row.branch, :, :][covered]
        # After a guess, a position counts only as often as the noble names that move there.
        weights = shares(self._survey.weights[covered] * played[:, OPENING].sum(axis=1))
        if not weights.any():
            return
        played = shares(played)
        openings = len(self._survey.duel.openings)
        chances[OPENING, :openings], chances[OPENING, HABIT] = _with_habit(
            weights, played[:, OPENING, :openings], self._by_habit[covered], most_habit
        )
        means = np.tensordot(weights, played, axes=1)
        stage_weights = sums_at(np.nonzero(covered)[-1], weights, len(row.stages))
        for slot in range(OPENING + 1, len(means)):
            transitions = self._replacement.transitions(slot, means, stage_weights)
            chances[slot, : len(transitions)] = _before_replacement(
                means[slot, : len(transitions)], transitions
            )


def _with_habit(weights: Floats, played: Floats, by_habit: Floats, most_habit: float) -> tuple[Floats, float]:
    """The chances of an opening roll's moves, and that of HABIT, by weighted least squares.

    The chance of HABIT is the slope of the noble's mix on the habit list's mix, over the row's positions.
    The moves make up the rest of the noble's mean mix.
    """
    mean_played, mean_by_habit = weights @ played, weights @ by_habit
    variance = weights @ ((by_habit - mean_by_habit) ** 2).sum(axis=1)
    covariance = weights @ ((by_habit - mean_by_habit) * (played - mean_played)).sum(axis=1)
    habit = float(np.clip(covariance / variance, 0, most_habit)) if variance > 1e-9 else 0.0
    rest = np.maximum(mean_played - habit * mean_by_habit, 0)
    return (1 - habit) * shares(rest), habit


def _before_replacement(wanted: Floats, transitions: Floats) -> Floats:
    """The chances to roll with, so that after `transitions` each move comes about as often as is wanted."""
    rolled = wanted
    for _ in range(_CORRECTIONS):
        played = rolled @ transitions
        shortfall = np.divide(wanted, played, out=np.zeros_like(wanted), where=played > 0)
        rolled = shares(rolled * (transitions @ shortfall))
    return rolled if rolled.any() else wanted
