"""The agent that plays exactly what a card prints."""

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.position import A, B
from ...solver.mixes import Mixes
from ..nobles.habits import Habits
from ..nobles.styled import Styled
from .bands import Bands
from .habit_list import HabitList

FIRST, SECOND = 0, 1
HABIT = -1
"""The entry after the moves: follow the list of habits."""


class Banded(Styled):
    """`faces[row, FIRST or SECOND, entry]` counts the die's faces. Each move of a script has its own roll."""

    def __init__(
        self, name: str, habits: Habits, habit_list: HabitList, bands: Bands, faces: Ints, die: int
    ) -> None:
        super().__init__(name, habits)
        self.habit_list, self.bands, self.faces, self.die = habit_list, bands, faces, die
        self._cells: dict[tuple[int, int, int], Mixes] = {}

    def row(self, life_a: int) -> Mixes:
        band_a = int(self.bands.band(A, np.array(life_a)))
        bands_b = self.bands.band(B, np.arange(1, self.duel.life[B] + 1))
        cells = [
            self._cell(band_a, *key)
            for key in zip(bands_b.tolist(), self.habits.moods(life_a).tolist(), strict=True)
        ]
        return Mixes.joined(cells)

    def _cell(self, band_a: int, band_b: int, mood: int) -> Mixes:
        if (key := (band_a, band_b, mood)) not in self._cells:
            plans = self._plans(*key)
            self._cells[key] = Mixes.from_dense(plans.reshape(-1, *plans.shape[2:]))
        return self._cells[key]

    def _plans(self, band_a: int, band_b: int, mood: int) -> Floats:
        """[memory, stage, branch, choice]"""
        places = self.bands.places[band_a, band_b]
        rolls = np.where(places[..., None, None] >= 0, self.faces[places] / self.die, 0)
        first = (
            rolls[..., FIRST, :HABIT] + rolls[..., FIRST, HABIT:] * self.habit_list.chances[mood, :, :, None]
        )
        if not self.duel.guesses:
            # The last card in the hand has no row.
            return np.where(places[..., None] >= 0, first, self.duel.odds.legal[B][:, None])
        for row, faces in zip(self.bands.rows, self.faces, strict=True):
            if row.kind == "naming":
                first[:, :, 1:] *= faces[FIRST, :HABIT, None].repeat(2, axis=0) / self.die
        return (first[..., None] * rolls[..., SECOND, None, :HABIT]).reshape(*first.shape[:3], -1)
