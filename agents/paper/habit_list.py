"""A style's habits as a list that a person can follow: the first line that fits chooses the opening move."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...rules.odds import Bools, Floats, Ints
from ...rules.position import A, B
from ...sheets.style_files import ECHOES, Habit
from ..nobles.habits import Habits, counters_of
from ..player import opens_with
from .dice import as_faces, shares

# The conditions that bands of life can stand for, in a game where only life makes a side hurt.
_ABOUT_LIFE = {"always", "hurt", "unhurt", "foe-hurt", "foe-unhurt"}


class Line(NamedTuple):
    """One line of the list.

    Attributes:
        habit: None for the last line, which always fits.
        faces: [move] The numbers to roll on, again if they give a move that the line or the rules bar.
            It is None if the last round decides the move.
    """

    habit: Habit | None
    faces: Ints | None


class HabitList:
    """The list for one style in one duel, on a die with so many faces.

    Attributes:
        habits: What the style does in the duel.
        lines: The habits that can ever be reached, and a last line for when none fits.
        chances: [mood, memory, stage, move] What the list plays.
        counters: For each of the foe's choices, the style's favourite of the openings that beat it, or None.
        openings_can_be_barred: Whether the rules ever bar an opening move.
        needed: False if bands of life can hold all the habits by themselves.
    """

    def __init__(self, habits: Habits, die: int) -> None:
        style, duel = habits.style, habits.duel
        self.habits = habits
        self._die = die
        # [stage, move] Whether some legal choice opens with the move.
        legal = duel.odds.legal[habits.side] @ opens_with(duel).astype(bool)
        self.openings_can_be_barred = not legal.all()
        # Without habits, the style plays by its tastes alone. They show best where least is barred.
        by_taste = Habits(replace(style, habits=()), duel, habits.side).openings[0, 0]
        self._taste: Floats = by_taste[legal.sum(axis=1).argmax()]
        self.counters = [max(moves, key=self._taste.__getitem__, default=None) for moves in counters_of(duel)]
        self.lines: list[Line] = []
        self.chances: Floats = np.zeros(habits.openings.shape)

        undecided = np.ones((*self.chances.shape[:3], 1), dtype=bool)
        for number, habit in enumerate(style.habits):
            urges = self._urges(number)
            fits = undecided & urges.any(axis=-1, keepdims=True)
            if habit.chance > 0 and fits.any():
                self._add(habit, urges, fits)
                undecided &= ~fits
        self.needed = bool(self.lines) and not self._depends_only_on_life()
        if undecided.any():
            self._add(None, np.broadcast_to(legal, self.chances.shape), undecided)

    def _urges(self, number: int) -> Bools:
        """[mood, memory, stage, move] What a habit's line may play. It prints one counter to each move."""
        urges = self.habits.urges(number)
        if self.habits.style.habits[number].play != "counter":
            return urges
        printed = np.zeros((len(self.habits.recalls), len(self._taste)), dtype=bool)
        for memory, recall in enumerate(self.habits.recalls):
            if recall[number]:
                printed[memory, max(recall[number], key=self._taste.__getitem__)] = True
        return urges & printed[:, None]

    def _depends_only_on_life(self) -> bool:
        duel = self.habits.duel
        looks_back = self.habits.next_memory.any()
        can_be_shaken = any(duel.shaken(stage, side) for stage in duel.stages for side in (A, B))
        if looks_back or can_be_shaken or self.openings_can_be_barred:
            return False
        return all(set(line.habit.when) <= _ABOUT_LIFE for line in self.lines if line.habit)

    def _add(self, habit: Habit | None, allowed: Bools, fits: Bools) -> None:
        """Add a line, which chooses among the `allowed` moves wherever it is the first that `fits`."""
        if habit and habit.play in ECHOES and habit.play != "change":
            faces, chances = None, shares(allowed.astype(np.int64))
        else:
            faces = self._faces(allowed, fits)
            kept = faces * allowed
            chances = shares(np.where(kept.any(axis=-1, keepdims=True), kept, allowed))
        self.lines.append(Line(habit, faces))
        self.chances += fits * chances

    def _faces(self, allowed: Bools, fits: Bools) -> Ints:
        """[move] The die's faces, shared by taste among the moves that a line can ever offer."""
        offered = (allowed & fits).any(axis=(0, 1, 2))
        liked = self._taste * offered
        faces = as_faces(np.where(liked.any(), liked, offered), self._die)
        may_roll_again = (offered & ~allowed & fits).any()
        if may_roll_again and faces.max() == self._die:
            # Rolling again must end, whichever move is barred, so a second move gets a face.
            runner_up = np.where(offered & (faces == 0), self._taste, -1).argmax()
            faces[faces.argmax()] -= 1
            faces[runner_up] += 1
        return faces
