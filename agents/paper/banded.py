"""The agent that plays exactly what a card prints."""

from itertools import groupby

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.position import A, B
from ...solver.branches import NO_BRANCHES, NO_GUESS, YES_BRANCHES
from ...solver.mixes import Mixes
from ..nobles.styled import Styled
from .bands import NO_ROW, Bands
from .habit_list import HabitList
from .replacement import Replacement

# The slot that habits and the guess are about.
OPENING = 0
# The entry of a roll that comes after the moves. It means: follow the list of habits.
HABIT = -1


class Banded(Styled):
    """A noble that finds its row, and rolls one die for each slot of its choice.

    Args:
        name: The agent's name.
        habit_list: What it does on a roll of HABIT.
        bands: Its rows.
        replacement: What it does with a roll that is not allowed.
        faces: [row, slot, entry] How many of the die's faces give each move, and last of all HABIT. A slot
            with fewer moves than the largest is padded with zeros.
        die: The number of faces.
    """

    def __init__(
        self, name: str, habit_list: HabitList, bands: Bands, replacement: Replacement, faces: Ints, die: int
    ) -> None:
        super().__init__(name, habit_list.habits)
        self.habit_list = habit_list
        self.bands = bands
        self.replacement = replacement
        self.faces = faces
        self.die = die
        self._cells: dict[tuple[int, int, int], Mixes] = {}

    def row(self, life_a: int) -> Mixes:
        """Its mixes in every state with this life of A. This is a row of the solver's, not of the card."""
        band_a = int(self.bands.band(A, np.array(life_a)))
        bands_b = self.bands.band(B, np.arange(1, self.duel.life[B] + 1)).tolist()
        moods = self.habits.moods(life_a).tolist()
        # Neighbouring cells are mostly alike, so a row is a few long runs of one cell each.
        runs = groupby(zip(bands_b, moods, strict=True))
        return Mixes.joined([_repeated(self._cell(band_a, *key), len(list(run))) for key, run in runs])

    def may_replace(self, slot: int) -> bool:
        """Whether some roll for this slot can give a move that is not allowed."""
        return any(
            self.replacement.is_needed(slot, np.flatnonzero(faces[slot, :HABIT]), row.stages)
            for row, faces in zip(self.bands.rows, self.faces, strict=True)
        )

    def _cell(self, band_a: int, band_b: int, mood: int) -> Mixes:
        """Its mixes for one pair of lives, which matter only through their bands and their mood."""
        key = band_a, band_b, mood
        if key not in self._cells:
            plans = self._plans(band_a, band_b, mood)
            self._cells[key] = Mixes.from_dense(plans.reshape(-1, *plans.shape[2:]))
        return self._cells[key]

    def _plans(self, band_a: int, band_b: int, mood: int) -> Floats:
        """[memory, stage, branch, choice] The chances of its mixes."""
        numbers = self.bands.row_numbers[band_a, band_b]
        entries = self.faces[numbers] / self.die
        entries[numbers == NO_ROW] = 0
        rolls = np.repeat(entries[None, ..., :HABIT], self.memories, axis=0)
        by_habit = self.habit_list.chances[mood, :, :, None]
        rolls[..., OPENING, : len(self.duel.openings)] += entries[..., OPENING, HABIT, None] * by_habit
        plans = self.replacement.choice_chances(rolls)

        forced = self.bands.situations.forced
        plans[:, forced, NO_GUESS] = self.duel.odds.legal[B, forced]
        for row, faces in zip(self.bands.rows, self.faces, strict=True):
            if row.kind == "naming":
                named = faces[OPENING, : len(self.duel.guesses), None] / self.die
                plans[:, :, YES_BRANCHES] *= named
                plans[:, :, NO_BRANCHES] *= named
        return plans


def _repeated(mixes: Mixes, times: int) -> Mixes:
    """The states of these `mixes`, so many times over."""
    ends = np.tile(np.diff(mixes.start), times).cumsum()
    start = np.append(0, ends).astype(mixes.start.dtype)
    return mixes._replace(start=start, code=np.tile(mixes.code, times), chance=np.tile(mixes.chance, times))
