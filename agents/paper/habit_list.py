"""A style's habits as a list that a person can follow: the first line that fits chooses the move."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...rules.odds import Bools, Floats, Ints
from ...sheets.style_files import ECHOES, Habit
from ..nobles.habits import Habits, beats
from .dice import as_faces, shares

_BANDED = {"always", "hurt", "unhurt", "foe-hurt", "foe-unhurt"}


class Line(NamedTuple):
    habit: Habit | None
    """None for the last line, which always fits."""
    faces: Ints | None
    """[move] What to roll on, again if it gives a move that is barred. None if the last round decides."""


class HabitList:
    def __init__(self, habits: Habits, die: int) -> None:
        style, duel = habits.style, habits.duel
        self._die, self._spends = die, not duel.odds.legal.all()
        tastes = Habits(replace(style, habits=()), duel, habits.side).openings[0, 0]
        self._taste = tastes[0]
        self.counters: list[int | None] = [
            int(np.where(column, self._taste, -1).argmax()) if column.any() else None
            for column in beats(duel).T
        ]
        """For each move, the style's favourite among those that counter it."""
        self.lines: list[Line] = []
        self.chances: Floats = np.zeros(habits.openings.shape)
        """[mood, memory, stage, move] What the list plays."""

        open_to = np.ones((*self.chances.shape[:3], 1), dtype=bool)
        for number, habit in enumerate(style.habits):
            urges = habits.urges(number)
            fits = open_to & urges.any(axis=3, keepdims=True)
            if habit.chance > 0 and fits.any():
                self._add(habit, urges, fits)
                open_to &= ~fits
        looks_back = habits.next_memory.any()
        banded = all(set(line.habit.when) <= _BANDED for line in self.lines if line.habit)
        self.needed = bool(self.lines) and (looks_back or self._spends or not banded)
        """False if bands of hit points can hold all the habits by themselves."""
        if open_to.any():
            in_hand = duel.odds.legal[habits.side].reshape(*tastes.shape, -1).any(axis=2)
            self._add(None, np.broadcast_to(in_hand, self.chances.shape), open_to)

    def _add(self, habit: Habit | None, allowed: Bools, fits: Bools) -> None:
        if habit and habit.play in ECHOES and habit.play != "change":
            faces, chances = None, np.eye(len(self._taste))[np.where(allowed, self._taste, -1).argmax(axis=3)]
        else:
            offered = (allowed & fits).any(axis=(0, 1, 2))
            liked = self._taste * offered
            faces = as_faces(np.where(liked.any(), liked, offered), self._die)
            if (offered & ~allowed & fits).any() and faces.max() == self._die:
                # Rolling again must end, whichever move is barred.
                other = np.where(offered & (faces == 0), self._taste, -1).argmax()
                faces[faces.argmax()] -= 1
                faces[other] += 1
            kept = faces * allowed
            chances = shares(np.where(kept.any(axis=3, keepdims=True), kept, allowed))
        self.lines.append(Line(habit, faces))
        self.chances += fits * chances
