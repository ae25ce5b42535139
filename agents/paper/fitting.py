"""The chances for each row of a card that come nearest to a noble's play."""

import numpy as np

from ...rules.odds import Floats
from ...rules.position import A, B
from ...solver.branches import YES_BRANCHES
from .banded import FIRST, HABIT, SECOND
from .bands import Bands
from .dice import shares
from .habit_list import HabitList
from .survey import Play, Survey


def fit(survey: Survey, bands: Bands, habit_list: HabitList, play: Play, most_habit: float) -> Floats:
    """[row, FIRST or SECOND, entry] All 0 for a row that this play never uses."""
    chances = np.zeros((len(bands.rows), 2, survey.duel.odds.moves + 1))
    places, by_habit = _places(survey, bands), habit_list.chances[survey.moods]
    for number, row in enumerate(bands.rows):
        if row.kind == "naming":
            named = np.einsum("abms,abmsgc->g", survey.weights, play.first)[YES_BRANCHES]
            chances[number, FIRST, list(bands.named)] = shares(named[list(bands.named)])
            continue
        covered = places[..., row.branch] == number
        first, second = (part[..., row.branch, :][covered] for part in play)
        weights = shares(survey.weights[covered] * first.sum(axis=1))
        if weights.any():
            limit = most_habit if habit_list.needed else 0.0
            chances[number, FIRST] = _first(weights, shares(first), by_habit[covered], limit)
            if survey.duel.guesses:
                chances[number, SECOND, :HABIT] = weights @ shares(second)
    return chances


def row_weights(survey: Survey, bands: Bands) -> Floats:
    """[row] How much each matters."""
    places, weights = _places(survey, bands), survey.weights[..., None] * survey.play.first.sum(axis=5)
    return np.bincount(places[places >= 0], weights[places >= 0], len(bands.rows)).astype(np.float64)


def _places(survey: Survey, bands: Bands) -> np.ndarray:
    """[position, branch] The number of its row."""
    places = bands.places[np.ix_(*(bands.band(side, survey.lives[side]) for side in (A, B)))]
    return np.broadcast_to(places[:, :, None], survey.play.first.shape[:5])


def _first(weights: Floats, played: Floats, by_habit: Floats, most_habit: float) -> Floats:
    """[entry] The habits' share is the slope of the noble's mix on theirs, and the moves make up the rest."""
    mean, usual = weights @ played, weights @ by_habit
    spread = weights @ ((by_habit - usual) ** 2).sum(axis=1)
    together = weights @ ((by_habit - usual) * (played - mean)).sum(axis=1)
    habit = float(np.clip(together / spread, 0, most_habit)) if spread > 1e-9 else 0.0
    return np.append((1 - habit) * shares(np.maximum(mean - habit * usual, 0)), habit)
