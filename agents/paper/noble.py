"""From a style and a skill to the numbers of a card, graded exactly."""

from dataclasses import dataclass

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Ints
from ...rules.position import A, B
from ...sheets.style_files import Habit, Style
from ...solver.branches import NO_GUESS
from ...solver.progress import Progress, Tapering, split
from ..nobles.dial import Dial
from ..nobles.habits import Habits
from .banded import OPENING, Banded
from .banding import choose_bands
from .fitting import Fitter
from .habit_list import HabitList
from .replacement import Replacement
from .survey import Survey
from .tuning import Tuner

# Tuning stops within both of these. The first is in score, and the second a share of the dial's range.
_TOLERANCE = 0.002
_SKILL_TOLERANCE = 0.005
# Tuning grades about so many states in all, so a long duel gets fewer trials, within the limits that follow.
_STATES_TO_GRADE = 400_000
_FEWEST_TRIALS, _MOST_TRIALS = 6, 120
# For progress: about how many trials tuning takes.
_USUAL_TRIALS = 4


@dataclass(frozen=True, eq=False)
class PaperNoble:
    """A card's agent and its grades.

    Attributes:
        agent: It plays exactly what the card prints.
        skill: The skill that was asked for.
        floor: The agent's floor.
        noble_floor: The floor of the unrounded noble at this skill.
        style_floor: The floor of skill 0.
        value: The floor of skill 100.
        true_skill: Where the agent's floor is on the dial. It can be below 0. None if the dial has no room.
        tells: The habits with a tell that can arise, each with how often the agent bears it out in rounds
            without the guess.
        remark: Why the unrounded noble itself cannot have this skill, if it cannot.
    """

    agent: Banded
    skill: int
    floor: float
    noble_floor: float
    style_floor: float
    value: float
    true_skill: float | None
    tells: list[tuple[Habit, float]]
    remark: str | None


def paper_noble(
    duel: Duel, style: Style, skill: int, die: int, progress: Progress | None = None
) -> PaperNoble:
    """Turn a noble on side B into rows of dice numbers.

    Args:
        duel: The duel that the card is for.
        style: The noble's style.
        skill: From 0 to 100.
        die: The number of faces, 100 or 6.
        progress: Is told how far the work has come.

    Raises:
        InputError: The duel is too large to solve, or the style needs too much memory.
    """
    habits = Habits(style, duel, B)
    dialling, surveying, fitting, tuning = split(progress, [3, 3, 1, 3])
    dial = Dial(habits, progress=dialling)
    setting = dial.setting(skill)
    survey = Survey(dial.player(skill, "", quietly=True), dial.method, surveying)
    habit_list, bands, replacement = HabitList(habits, die), choose_bands(survey, die), Replacement(duel)
    fitting(1, 2)

    # The rows follow the habits no more often than the agent that they are fitted to follows its style.
    fitter = Fitter(survey, bands, habit_list, replacement)
    fitted = fitter.fit(survey.play, most_habit=1 - setting.weight)
    styled = fitter.fit(survey.play_of(dial.player(0, "")), most_habit=1)
    strong = fitter.fit(survey.play_of(dial.player(100, "")), most_habit=0)
    fitting(2, 2)

    trials = int(np.clip(_STATES_TO_GRADE // dial.odds.states, _FEWEST_TRIALS, _MOST_TRIALS))
    reports = Tapering(tuning, _USUAL_TRIALS)

    def agent_of(faces: Ints) -> Banded:
        return Banded(f"card of {style.name} at skill {skill}", habit_list, bands, replacement, faces, die)

    def floor_of(faces: Ints) -> float:
        values = dial.method.reply_values(A, agent_of(faces).row, reports.next_part())
        return float(1 - values[duel.life[A], 0, duel.life[B]])

    tuner = Tuner(floor_of, setting.floor, _tolerance(dial), die, trials, dial.method.threads)
    faces, floor = tuner.tune(fitted, styled, strong, fitter.row_weights())
    agent = agent_of(faces)
    tells = _tells(survey, agent)
    for report in (dialling, surveying, tuning):
        report(1, 1)
    return PaperNoble(
        agent=agent,
        skill=skill,
        floor=floor,
        noble_floor=setting.floor,
        style_floor=dial.lowest,
        value=dial.highest,
        true_skill=dial.skill_of(floor) if dial.has_room else None,
        tells=tells,
        remark=dial.remark(skill),
    )


def _tolerance(dial: Dial) -> float:
    if not dial.has_room:
        return _TOLERANCE
    return min(_TOLERANCE, _SKILL_TOLERANCE * (dial.highest - dial.lowest))


def _tells(survey: Survey, agent: Banded) -> list[tuple[Habit, float]]:
    openings = survey.play_of(agent)[..., NO_GUESS, OPENING, : len(agent.duel.openings)]
    habits = enumerate(agent.habits.style.habits)
    truths = [(habit, survey.truth(number, openings)) for number, habit in habits if habit.tell]
    return [(habit, truth) for habit, truth in truths if truth is not None]
