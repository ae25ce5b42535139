"""Choosing where to cut the positions into bands, so that a few rows play much as the noble does."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...rules.odds import Bools, Floats, Ints
from ...rules.position import A, B
from ...solver.branches import NO_GUESS
from .bands import Bands, Cuts
from .dice import shares
from .situations import Situations
from .survey import Survey

MOST_USUAL_ROWS = 14
MOST_CASE_ROWS = 12
MOST_NAMED = 3
# A game with the guess gives up so many of its usual rows: facing it, naming, and each move's two answers.
_GUESS_ROWS = 2 + 2 * MOST_NAMED
# A move that the noble names less often than this gets no rows.
_RARELY_NAMED = 0.1
# By die: the least fall in the mean squared error of the chances for which a cut is made.
_WORTH_A_CUT = {100: 2e-4, 6: 4e-3}


def choose_bands(survey: Survey, die: int) -> Bands:
    """Cut where the style changes, and then wherever a cut brings the rows nearest to the noble's play.

    Args:
        survey: What the noble plays.
        die: The number of faces. A coarse die cannot show small differences, so it gets fewer rows.
    """
    duel = survey.duel
    situations = Situations(duel)
    cuts = (*_style_cuts(survey), *(() for _ in situations.axes))
    if situations.usual.any():
        most_rows = MOST_USUAL_ROWS - _GUESS_ROWS if duel.guesses else MOST_USUAL_ROWS
        cuts = _Cutter(survey, situations, [situations.usual], cuts_lives=True).refine(cuts, most_rows, die)
    case_cuts = _sign_cuts(situations)
    if situations.cases:
        cutter = _Cutter(survey, situations, list(situations.cases.values()), cuts_lives=False)
        case_cuts = cutter.refine(case_cuts, MOST_CASE_ROWS, die)
    return Bands(duel, situations, cuts, case_cuts, _named_moves(survey))


def _style_cuts(survey: Survey) -> Cuts:
    """For each side, a cut at half of its life if a habit asks whether it is hurt."""
    words = {word for habit in survey.habits.style.habits for word in habit.when}
    is_asked = {A: words & {"foe-hurt", "foe-unhurt"}, B: words & {"hurt", "unhurt"}}
    return tuple(
        (life // 2,) if is_asked[side] and life > 1 else () for side, life in enumerate(survey.duel.life)
    )


def _sign_cuts(situations: Situations) -> Cuts:
    """Cuts between behind, level and ahead. With few choices left, the best mix turns mostly on that."""
    cuts: list[tuple[int, ...]] = [(), ()]
    for axis in situations.axes:
        tops = () if axis.column else (-1, 0)
        cuts.append(tuple(top for top in tops if axis.numbers.min() <= top < axis.numbers.max()))
    return tuple(cuts)


def _named_moves(survey: Survey) -> tuple[int, ...]:
    """The few moves that the noble names most often when it holds the guess."""
    if not (survey.duel.odds.guesser == B).any():
        return ()
    named = shares(survey.naming(survey.play)).round(9)
    likeliest = np.argsort(-named, kind="stable")[:MOST_NAMED].tolist()
    common = [move for move in likeliest if named[move] >= _RARELY_NAMED]
    return tuple(sorted(common or likeliest[:1]))


class _Cutter:
    """A greedy search for cuts that serve some groups of stages. Each group gets its own rows."""

    def __init__(
        self, survey: Survey, situations: Situations, groups: list[Bools], *, cuts_lives: bool
    ) -> None:
        stages = np.any(groups, axis=0)
        weights = survey.weights[..., stages] / survey.weights[..., stages].sum()
        played = survey.play[:, :, :, stages, NO_GUESS].reshape(*weights.shape, -1)
        # Memory is summed out, since no row depends on it. The axes are [bin of A, bin of B, stage].
        self._totals: Floats = (weights[..., None] * played).sum(axis=2)
        self._masses: Floats = weights.sum(axis=2)
        self._lives = survey.lives
        self._group_of: Ints = np.argmax(groups, axis=0)[stages]
        self._numbers = [axis.numbers[stages] for axis in situations.axes]
        self._stage_bands = cache(self._sort_stages)
        self._possible_cuts: list[list[int]] = [
            *(edges[1:-1].tolist() if cuts_lives else [] for edges in survey.edges),
            *(np.unique(numbers)[:-1].tolist() for numbers in self._numbers),
        ]

    def refine(self, cuts: Cuts, most_rows: int, die: int) -> Cuts:
        """Add the best cut again and again, while it is worth making and the rows fit."""
        while True:
            fitting = [finer for finer in self._finer(cuts) if self._row_count(finer) <= most_rows]
            best = max(fitting, key=self._likeness, default=cuts)
            if self._likeness(best) - self._likeness(cuts) < _WORTH_A_CUT[die]:
                return cuts
            cuts = best

    def _finer(self, cuts: Cuts) -> Iterator[Cuts]:
        """Every way to add one cut."""
        for axis, tops in enumerate(self._possible_cuts):
            for top in tops:
                if top not in cuts[axis]:
                    yield (*cuts[:axis], tuple(sorted((*cuts[axis], top))), *cuts[axis + 1 :])

    def _sort_stages(self, axis_cuts: Cuts) -> Ints:
        """[stage] A number, from 0 up, that stages share if they are in the same group and the same bands."""
        bands = [
            np.searchsorted(tops, numbers) for tops, numbers in zip(axis_cuts, self._numbers, strict=True)
        ]
        return np.unique([self._group_of, *bands], axis=1, return_inverse=True)[1].ravel()

    def _row_count(self, cuts: Cuts) -> int:
        return (len(cuts[A]) + 1) * (len(cuts[B]) + 1) * int(self._stage_bands(cuts[2:]).max() + 1)

    def _likeness(self, cuts: Cuts) -> float:
        """A constant, less the weighted squared error of playing each row's mean mix all through the row."""
        bands = [
            *(np.searchsorted(cuts[side], self._lives[side]) for side in (A, B)),
            self._stage_bands(cuts[2:]),
        ]
        totals, masses = self._totals, self._masses
        for band in bands:
            members = np.eye(band.max() + 1)[band]
            # Each product takes the first axis away, and puts its bands last.
            totals, masses = np.tensordot(totals, members, (0, 0)), np.tensordot(masses, members, (0, 0))
        # Rounding error must not decide between two cuts.
        return round(float(((totals**2).sum(axis=0) / masses).sum()), 12)
