"""Backward induction: the equilibrium, a row of cells at a time.

Each cell is tried by up to three methods, each when the one before fails: `newton`, then `patient`, and then
`patient` again from the mixes that SciPy's HiGHS finds for the whole stage games.
"""

from collections import Counter
from typing import NamedTuple

from ...rules.odds import Floats
from ...rules.odds.blows import BlowOdds
from ...rules.position import A, B
from ..mixes import Mixes, plans_of
from ..packing import option_of
from ..stage import outcome_worth, solve_stage, stage_matrix
from .cell import Cell, new_cell
from .double_oracle import Restricted, new_restricted, put_mix
from .lookahead import Lookahead, first_unknown
from .model import Blows, Model, shifted
from .newton import solve_row
from .patient import new_search, solve_patiently
from .reply import first_legal

# How many times Newton's method is tried on a cell, each time with more options than the last.
ATTEMPTS = 100
# A cell that the kernels leave with a larger gap than this goes to HiGHS, up to so many times.
FALLBACK_GAP = 1e-8
FALLBACK_STEPS = 3


class Begun(NamedTuple):
    """The start of a row, which is the whole row of the same duel with less life for B."""

    values: Floats
    """[phase, life of B]"""
    mixes: tuple[Mixes, Mixes]


class _Band(NamedTuple):
    """What the kernels work with in one band of life. Each band keeps the options that have served in it."""

    model: Model
    blows: Blows
    cell: Cell
    games: Restricted


class Induction:
    """The equilibrium of one duel. Call `advance` for each life of A, from 1 up.

    In a timed duel it is that of one round, and `after` is the next round's value grid.

    Attributes:
        values: The value grid, as far as it is solved.
        hard_cells: How many cells needed the "patient" method, and how many of those needed "highs" too.
        is_wary: Whether every cell goes on to the patient method, which proves Newton's answer or mends it.
    """

    def __init__(self, odds: BlowOdds, model: Model, blows: Blows, after: Floats | None = None) -> None:
        self._odds = odds
        self._lookahead = Lookahead(odds, blows, after)
        self._bands: dict[int, _Band] = {}
        cell = new_cell(model, blows)
        for shift in odds.shifts:
            in_band = shifted(model, shift)
            self._bands[shift] = _Band(in_band, blows, cell, new_restricted(odds, in_band, blows))
        games = next(iter(self._bands.values())).games
        self._search = new_search(odds, games)
        self._spare_policy = first_legal(odds, A)
        self._begun: dict[int, Begun] = {}
        states = odds.life[B] * odds.stages
        # A guesser's option takes two entries.
        entries = 2 * states * games.option.shape[2]
        self._mixes = Mixes.empty(states, entries), Mixes.empty(states, entries)
        self.values = self._lookahead.values
        self.hard_cells: Counter[str] = Counter()
        self.is_wary = False

    def begin(self, life_a: int, begun: Begun) -> None:
        """Take the start of the row for this life of A, so that `advance` solves only the rest."""
        self._begun[life_a] = begun

    def advance(self, life_a: int) -> tuple[Mixes, Mixes]:
        """Solve the row for this life of A, and give A's mixes and B's."""
        known = None
        if begun := self._begun.pop(life_a, None):
            known = begun.values
            for side in (A, B):
                for given, whole in zip(begun.mixes[side], self._mixes[side], strict=True):
                    whole[: len(given)] = given
        ahead, row = self._lookahead.row(life_a, known), self.values[life_a]
        for shift, lives in self._odds.bands(life_a):
            band = self._bands[shift]
            work = band.model, band.blows, band.cell, band.games, ahead, row, self._mixes, self._spare_policy
            life_b = max(lives.start, first_unknown(known))
            while life_b < lives.stop:
                end = life_b + 1 if self.is_wary else lives.stop
                failed = solve_row(*work, life_b, end, ATTEMPTS)
                if not (failed or self.is_wary):
                    break
                life_b = failed or life_b
                self._solve_hard_cell(band, ahead, life_a, life_b)
                life_b += 1
        return self._mixes[A].trimmed(), self._mixes[B].trimmed()

    def _solve_hard_cell(self, band: _Band, ahead: Floats, life_a: int, life_b: int) -> None:
        def search() -> float:
            return solve_patiently(*band, self._search, ahead, self.values[life_a], self._mixes, life_b)

        self.hard_cells["patient"] += 1
        gap = search()
        if gap <= FALLBACK_GAP:
            return

        self.hard_cells["highs"] += 1
        best = [array.copy() for array in band.games]
        for _ in range(FALLBACK_STEPS):
            self._take_mixes_from_highs(band.games, life_a, life_b)
            new_gap = search()
            if new_gap <= FALLBACK_GAP:
                return
            if new_gap < gap:
                gap, best = new_gap, [array.copy() for array in band.games]

        # Nothing closed the gap. The best mixes are written out again, and the proof will show the rest.
        for array, kept in zip(band.games, best, strict=True):
            array[...] = kept
        search()

    def _take_mixes_from_highs(self, games: Restricted, life_a: int, life_b: int) -> None:
        odds, shift = self._odds, self._odds.shift_at(life_a, life_b)
        worth = outcome_worth(odds, self._lookahead.after, life_a, life_b)
        for stage in range(odds.stages):
            for side, mix in enumerate(solve_stage(odds, stage_matrix(odds, worth, stage, shift), stage)):
                options = {option_of(*plan): chance for plan, chance in plans_of(mix).items()}
                put_mix(games, stage, side, options)
