"""The skill dial: at skill S, the floor is S% of the way from the pure style's to that of strong play."""

import logging
import math
from functools import cache, cached_property
from statistics import NormalDist
from typing import NamedTuple

from ...rules import fields
from ...rules.errors import InputError, shown, suggestion
from ...rules.odds import Floats, Odds
from ...rules.position import A
from ...sheets.style_files import Style
from ...solver.costs import ranked_costs
from ...solver.dispatch import method_for
from ...solver.equilibrium import Progress
from ...solver.memory import mirrored
from ...solver.method import Method
from ...solver.solution import equilibrium_of
from ..basic import Nash
from ..player import Player
from .blend import Blend, Costs
from .habits import Habits

SKILLS = {"novice": 0, "apprentice": 20, "competent": 40, "veteran": 60, "expert": 80, "master": 100}
DEFAULT_SKILL = 60

TOLERANCE = 0.45
"""In points of skill. It is under a half, so that the floors of whole skills cannot change places."""
NO_ROOM = 1e-11
WARY_FROM = 50
_MOST_TRIALS = 40
_JUMP = 1e-7
"""Weights this near each other, with floors that still differ, are on either side of a jump."""


def read_skill(value: object) -> int:
    """A word, or a number from 0 to 100, which is rounded to a whole one."""
    word = str(value).strip().lower().removesuffix("%")
    try:
        return SKILLS[word] if word in SKILLS else round(fields.number(0, 100)(word))
    except InputError:
        mend = f"Give 0 to 100, or a word. {suggestion(word, SKILLS)}"
        raise InputError(f"{shown(value)} is not a skill. {mend}") from None


class Setting(NamedTuple):
    weight: float
    wary: bool
    floor: float


class Dial:
    """One style on one side of one duel. Without a `strong` agent, its top is the equilibrium."""

    def __init__(
        self, habits: Habits, strong: Player | None = None, progress: Progress | None = None
    ) -> None:
        self.habits, self.duel, self.side = habits, habits.duel, habits.side
        self._progress = progress
        self._equilibrium = None if strong else equilibrium_of(self.duel, progress)
        self._strong = strong or Nash(self.duel, self.side)
        self._trial = cache(self._try)

    @property
    def style(self) -> Style:
        return self.habits.style

    @property
    def lowest(self) -> float:
        """The floor at skill 0."""
        return self._trial(0.0, False).floor

    @cached_property
    def highest(self) -> float:
        """The floor at skill 100."""
        found = self._equilibrium
        if found is None:
            return self._trial(1.0, False).floor
        return self._own(found.lowest if self.side == A else found.highest)

    @property
    def has_room(self) -> bool:
        return self.highest - self.lowest > NO_ROOM

    def skill_of(self, floor: float) -> float:
        return 100 * (floor - self.lowest) / (self.highest - self.lowest)

    def setting(self, skill: int) -> Setting:
        """The nearest to this skill that can be reached."""
        if skill in (0, 100):
            return Setting(1.0, False, self.highest) if skill else self._trial(0.0, False)
        if not self.has_room:
            # Where the style is the better of the two, more skill must not lower the floor.
            return self._trial(skill / 100 if self.highest - self.lowest > -NO_ROOM else 0.0, False)
        reached = self.skill_of((best := self._nearest(skill)).floor)
        if abs(reached - skill) <= TOLERANCE:
            return best
        # Each search finds a slightly different edge of a jump. So that the floor cannot fall, the skills
        # in the jump all take the better of the two whole skills' settings that are around its edge.
        around = math.floor(reached), min(math.floor(reached) + 1, 100)
        return min(map(self._nearest, around), key=lambda each: abs(self.skill_of(each.floor) - skill))

    def _nearest(self, skill: int) -> Setting:
        found = [self.setting(0), self.setting(100)]
        if skill in (0, 100):
            return found[skill // 100]
        guessed_at = (self.duel.odds.guesser == 1 - self.side).any()
        for wary in (skill >= WARY_FROM, skill < WARY_FROM) if guessed_at else (False,):
            found += self._search(skill, wary)
            if abs(self.skill_of(found[-1].floor) - skill) <= TOLERANCE:
                return found[-1]
        inside = [each for each in found if self.lowest <= each.floor <= self.highest]
        return min(inside, key=lambda each: abs(self.skill_of(each.floor) - skill))

    def remark(self, skill: int) -> str | None:
        """What to tell a user who asks for this skill, if it cannot be had."""
        who = f"{self.duel.names[self.side]} as {self.style.name}"
        if self.lowest - self.highest > NO_ROOM:
            return (
                f"Skill has no room to move for {who}: the style's floor, {self.lowest:.6g}, is above that "
                f"of skill 100, {self.highest:.6g}. Every lower skill plays the pure style."
            )
        if not self.has_room:
            return f"Skill has no room to move for {who}: the floor is {self.lowest:.4g} at every skill."
        reached = self.skill_of(self.setting(skill).floor)
        if abs(reached - skill) <= 1:
            return None
        return (
            f"The floor of {who} jumps past skill {skill}, because the other side can stall and wait for "
            f"any mistake. The nearest that can be reached is skill {reached:.0f}."
        )

    def player(self, skill: int, name: str, *, quietly: bool = False) -> Blend:
        """The agent at this skill. It warns if the skill cannot be reached."""
        if 0 < skill < 100:
            if not quietly and (remark := self.remark(skill)):
                logging.getLogger(__name__).warning(remark)
            weight, wary, _ = self.setting(skill)
        else:
            weight, wary = skill / 100, False
        return self._blend(weight, wary, name)

    def floors(self, player: Player) -> Floats:
        """[life of A, phase of `odds`, life of B] A's score when one of its agents meets a best reply."""
        return self.method.reply_values(1 - self.side, player.row, self._progress)

    def _search(self, skill: int, wary: bool) -> list[Setting]:
        """The settings that were tried, by false position, with the last the answer if there is one."""
        aim = _probit(self.lowest + (self.highest - self.lowest) * skill / 100)
        # Each is [weight, error]. They are only guesses: wariness lifts the low end, and a jump the high.
        ends = [[0.0, _probit(self.lowest) - aim], [1.0, _probit(self.highest) - aim]]
        tried: list[Setting] = []
        misses: list[float] = []
        while len(tried) < _MOST_TRIALS and ends[1][0] - ends[0][0] > 2 * _JUMP:
            (low, under), (high, over) = ends
            weight = low + (high - low) * (under / (under - over) if under < over else 0.5)
            # When stuck, try the far end itself, or else halve.
            if len(tried) > 2 and abs(misses[-1]) > abs(misses[-3]) / 3:
                far = high if misses[-1] < 0 else low
                weight = abs(far - _JUMP) if far in (0, 1) else (low + high) / 2
            tried.append(self._trial(weight, wary))
            misses.append(self.skill_of(tried[-1].floor) - skill)
            if abs(misses[-1]) <= TOLERANCE:
                break
            end, error = int(misses[-1] > 0), _probit(tried[-1].floor) - aim
            if len(tried) > 1 and (misses[-2] > 0) == end:
                # Anderson and Björck's step, which keeps the other end from sticking.
                shrink = 1 - error / ends[end][1] if ends[end][1] else 0
                ends[1 - end][1] *= shrink if shrink > 0 else 0.5
            ends[end] = [weight, error]
        return tried

    def _try(self, weight: float, wary: bool) -> Setting:
        return Setting(weight, wary, self._own(self.floors(self._blend(weight, wary))))

    def _blend(self, weight: float, wary: bool, name: str = "") -> Blend:
        return Blend(name, self.habits, self._strong, self._costs if 0 < weight < 1 else None, weight, wary)

    def _own(self, values: Floats) -> float:
        return float(values[-1, 0, -1] if self.side == A else 1 - values[-1, 0, -1])

    @cached_property
    def _costs(self) -> Costs | None:
        return self._equilibrium and ranked_costs(self.duel.odds, self._equilibrium, self.side)

    @cached_property
    def method(self) -> Method:
        """The solver's method for the duel with the style's memory in it."""
        changes = self.habits.next_memory
        return method_for(self.duel.odds).with_memory(changes if self.side == A else mirrored(changes))

    @property
    def odds(self) -> Odds:
        """The duel with the style's memory in it."""
        return self.method.odds


def _probit(floor: float) -> float:
    """A long duel's floor follows a normal curve of the weight, so this is nearly straight in it."""
    return NormalDist().inv_cdf(min(max(floor, 1e-16), 1 - 1e-16))
