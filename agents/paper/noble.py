"""From a style and a skill to the numbers of a card, graded exactly."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Ints
from ...rules.position import B
from ...sheets.style_files import Habit, Style
from ...solver.equilibrium import Progress
from ..nobles.dial import Dial
from ..nobles.habits import Habits
from .banded import Banded
from .bands import choose_bands
from .fitting import fit, row_weights
from .habit_list import HabitList
from .survey import Survey
from .tuning import Tuner

_TOLERANCE = 0.002
_SKILL_TOLERANCE = 0.005
"""Tuning stops within both of these: one in score, and one as a share of the dial's range."""
_TRIALS = 6, 120
_WORK = 400_000
"""States to grade in all. Between the two limits above, it sets the number of tables that are tried."""


@dataclass(frozen=True, eq=False)
class PaperNoble:
    agent: Banded
    skill: int
    """The one asked for."""
    floor: float
    """The agent's."""
    noble_floor: float
    """That of the unrounded noble at this skill."""
    style_floor: float
    """That of skill 0."""
    value: float
    """That of skill 100."""
    true_skill: float | None
    """Where the floor is on the dial; it can be below 0. None if the dial has no room."""
    tells: list[tuple[Habit, float]]
    """Those that can arise, each with how often the agent bears it out in rounds without the guess."""
    remark: str | None
    """Why the unrounded noble itself cannot have this skill."""


def paper_noble(
    duel: Duel, style: Style, skill: int, die: int, progress: Progress | None = None
) -> PaperNoble:
    habits = Habits(style, duel, B)
    dial = Dial(habits, progress=progress)
    noble, setting = dial.player(skill, "", quietly=True), dial.setting(skill)
    survey, habit_list = Survey(noble), HabitList(habits, die)
    bands = choose_bands(survey, die)
    trials, graded = int(np.clip(_WORK // dial.odds.states, *_TRIALS)), count(1)
    grader = Dial(habits)

    def agent(faces: Ints) -> Banded:
        return Banded(f"card of {style.name} at skill {skill}", habits, habit_list, bands, faces, die)

    def floor_of(faces: Ints) -> float:
        if progress:
            progress(next(graded), trials)
        return float(1 - grader.floors(agent(faces))[-1, 0, -1])

    room = dial.highest - dial.lowest
    tolerance = min(_TOLERANCE, _SKILL_TOLERANCE * room) if dial.has_room else _TOLERANCE
    fitted = fit(survey, bands, habit_list, survey.play, 1 - setting.weight)
    styled, strong = (
        fit(survey, bands, habit_list, survey.play_of(dial.player(end, "")), 1 - end / 100)
        for end in (0, 100)
    )
    tuner = Tuner(floor_of, setting.floor, tolerance, die, trials)
    faces, floor = tuner.tune(fitted, styled, strong, row_weights(survey, bands))

    card = agent(faces)
    first = survey.play_of(card).first[..., 0, :]
    truths = [(habit, survey.truth(number, first)) for number, habit in enumerate(style.habits) if habit.tell]
    return PaperNoble(
        card,
        skill,
        floor,
        setting.floor,
        dial.lowest,
        dial.highest,
        dial.skill_of(floor) if dial.has_room else None,
        [(habit, truth) for habit, truth in truths if truth is not None],
        dial.remark(skill),
    )
