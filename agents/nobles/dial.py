"""The skill dial: at skill S, the floor is S% of the way from the pure style's to that of strong play.

The dial blends the style with strong play, and searches for the weight that gives that floor. Each trial of a
weight takes one best reply over the whole duel, so the search is by false position, which needs few.
"""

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
from ...solver.memory import mirrored
from ...solver.method import Method
from ...solver.progress import Progress, Tapering, split
from ...solver.solution import equilibrium_of
from ...solver.threads import side_by_side
from ..basic import Nash
from ..player import Player
from .blend import Blend, Costs
from .habits import Habits
from .joint_blend import JointBlend, join
from .styled import Styled

SKILLS = {"novice": 0, "apprentice": 20, "competent": 40, "veteran": 60, "expert": 80, "master": 100}
DEFAULT_SKILL = 60

# How near a floor must come, in points of skill. It is under a half, so whole skills cannot change places.
TOLERANCE = 0.45
# Floors that are this near each other are the same.
NO_ROOM = 1e-11
# From this skill up, a wary blend is tried first.
WARY_FROM = 50

# About how many best replies it takes to find one skill's setting.
PASSES_FOR_ONE_SKILL = 4

_MOST_TRIALS = 40
# Weights this near each other, with floors that still differ, are on either side of a jump.
_JUMP = 1e-7


def read_skill(value: object) -> int:
    """A skill from a word or a number from 0 to 100, rounded. Raises InputError for anything else."""
    word = str(value).strip().lower().removesuffix("%")
    try:
        return SKILLS[word] if word in SKILLS else round(fields.number(0, 100)(word))
    except InputError:
        mend = f"Give 0 to 100, or a word. {suggestion(word, SKILLS)}"
        raise InputError(f"{shown(value)} is not a skill. {mend}") from None


class Setting(NamedTuple):
    """A `Blend`'s weight and wariness, with the floor that they give."""

    weight: float
    wary: bool
    floor: float


class _End(NamedTuple):
    """One end of the range in which a weight is sought. `error` is the probit of its floor less the aim's."""

    weight: float
    error: float


class Dial:
    """One style on one side of one duel, at every skill.

    Args:
        habits: The style, with the duel and the side.
        strong: How it plays at skill 100. By default, the equilibrium. It may have a finite memory.
        progress: Is told how far the solve and the trials have come, as one figure that only rises.
        passes: About how many best replies will be asked for. The default suits one skill.

    Raises:
        InputError: That memory and the style's are too large together.
    """

    def __init__(
        self,
        habits: Habits,
        strong: Player | None = None,
        progress: Progress | None = None,
        passes: int = PASSES_FOR_ONE_SKILL,
    ) -> None:
        self.habits = habits
        self.duel = habits.duel
        self.side = habits.side
        # A solve takes about as long as one best reply.
        solving, replying = split(progress, [0 if strong else 1, passes])
        self._passes = Tapering(replying, passes)
        self._equilibrium = None if strong else equilibrium_of(self.duel, solving)
        self._strong = strong or Nash(self.duel, self.side)
        self._joint = join(habits, self._strong) if self._strong.memories > 1 else None
        self._trial = cache(self._try)
        self._is_prepared = False

    @property
    def style(self) -> Style:
        """The style at skill 0."""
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
        """Whether strong play has a higher floor than the style, so that skill means something."""
        return self.highest - self.lowest > NO_ROOM

    def prepare(self) -> None:
        """Do the work that all skills share, unless it is done. Threads may then share this."""
        if self._is_prepared:
            return
        # Only the dial's own equilibrium is sure to be safe in another thread, as a user's agent may not be.
        threads = self.method.threads if self._equilibrium else 1
        side_by_side([lambda: self.lowest, lambda: self._costs], threads)
        self._is_prepared = True

    def skill_of(self, floor: float) -> float:
        """The skill that this floor amounts to. The dial must have room."""
        return 100 * (floor - self.lowest) / (self.highest - self.lowest)

    def setting(self, skill: int) -> Setting:
        """The setting whose floor is the nearest to this skill's that can be reached."""
        if skill == 0:
            return self._trial(0.0, False)
        if skill == 100:
            return Setting(1.0, False, self.highest)
        self.prepare()
        if not self.has_room:
            # Where the style is the better of the two, more skill must not lower the floor.
            return self._trial(skill / 100 if self.highest - self.lowest > -NO_ROOM else 0.0, False)
        best = self._nearest(skill)
        reached = self.skill_of(best.floor)
        if abs(reached - skill) <= TOLERANCE:
            return best
        # Each search finds a slightly different edge of a jump. So that the floor cannot fall, the skills
        # in the jump all take the better of the two whole skills' settings that are around its edge.
        around = math.floor(reached), min(math.floor(reached) + 1, 100)
        return min(map(self._nearest, around), key=lambda each: abs(self.skill_of(each.floor) - skill))

    def _nearest(self, skill: int) -> Setting:
        if skill in (0, 100):
            return self.setting(skill)
        found = [self.setting(0), self.setting(100)]
        # Wariness changes nothing unless the other side can hold the guess.
        faces_guess = (self.duel.odds.guesser == 1 - self.side).any()
        wary_first = skill >= WARY_FROM
        for wary in (wary_first, not wary_first) if faces_guess else (False,):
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

    def player(self, skill: int, name: str, *, quietly: bool = False) -> Styled:
        """The agent at this skill. It warns if the skill cannot be reached."""
        if 0 < skill < 100:
            weight, wary, _ = self.setting(skill)
            if not quietly and (remark := self.remark(skill)):
                logging.getLogger(__name__).warning(remark)
        else:
            weight, wary = skill / 100, False
        return self._blend(weight, wary, name)

    def floors(self, player: Player) -> Floats:
        """The value grid, with the style's memory, when an agent from `player` meets its best reply."""
        return self.method.reply_values(1 - self.side, player.row, self._passes.next_part())

    def _search(self, skill: int, wary: bool) -> list[Setting]:
        """The settings that were tried, by false position, with the last the answer if there is one."""
        aim = _probit(self.lowest + (self.highest - self.lowest) * skill / 100)
        # These errors are only estimates: wariness lifts the low end's floor, and a jump the high end's.
        low, high = _End(0.0, _probit(self.lowest) - aim), _End(1.0, _probit(self.highest) - aim)
        tried: list[Setting] = []
        misses: list[float] = []
        while len(tried) < _MOST_TRIALS and high.weight - low.weight > 2 * _JUMP:
            weight = _next_weight(low, high, misses)
            tried.append(self._trial(weight, wary))
            misses.append(self.skill_of(tried[-1].floor) - skill)
            if abs(misses[-1]) <= TOLERANCE:
                break
            new = _End(weight, _probit(tried[-1].floor) - aim)
            is_over = misses[-1] > 0
            replaced, kept = (high, low) if is_over else (low, high)
            if len(misses) > 1 and (misses[-2] > 0) == is_over:
                # The same end has moved twice. Anderson and Björck's step keeps the other from sticking.
                shrink = 1 - new.error / replaced.error if replaced.error else 0
                kept = kept._replace(error=kept.error * (shrink if shrink > 0 else 0.5))
            low, high = (kept, new) if is_over else (new, kept)
        return tried

    def _try(self, weight: float, wary: bool) -> Setting:
        return Setting(weight, wary, self._own(self.floors(self._blend(weight, wary))))

    def _blend(self, weight: float, wary: bool, name: str = "") -> Styled:
        def blend(strong: Player) -> Blend:
            return Blend(name, self.habits, strong, self._costs if 0 < weight < 1 else None, weight, wary)

        if self._joint is None:
            return blend(self._strong)
        return JointBlend(name, self.habits, self._strong, self._joint, blend)

    def _own(self, values: Floats) -> float:
        """The dial's own side's score at the start, from a value grid."""
        return float(values[-1, 0, -1] if self.side == A else 1 - values[-1, 0, -1])

    @cached_property
    def _costs(self) -> Costs | None:
        if self._equilibrium is None:
            return None
        return ranked_costs(self.duel.odds, self._equilibrium, self.side)

    @cached_property
    def method(self) -> Method:
        """The solver's method for the duel with the style's memory in it, and any of strong play."""
        next_memory = (self._joint or self.habits).next_memory
        return method_for(self.duel.odds).with_memory(
            next_memory if self.side == A else mirrored(next_memory)
        )

    @property
    def odds(self) -> Odds:
        """The duel with the style's memory in it."""
        return self.method.odds


def _next_weight(low: _End, high: _End, misses: list[float]) -> float:
    """The weight to try between two ends, after trials that missed by so many points of skill."""
    is_stuck = len(misses) > 2 and abs(misses[-1]) > abs(misses[-3]) / 3
    if not is_stuck:
        share = low.error / (low.error - high.error) if low.error < high.error else 0.5
        return low.weight + (high.weight - low.weight) * share
    # The floor may jump at the very end of the dial. So try just inside an end that has not moved, or bisect.
    if misses[-1] < 0 and high.weight == 1:
        return 1 - _JUMP
    if misses[-1] >= 0 and low.weight == 0:
        return _JUMP
    return (low.weight + high.weight) / 2


def _probit(floor: float) -> float:
    """A long duel's floor follows a normal curve of the weight, so this is nearly straight in it."""
    return NormalDist().inv_cdf(min(max(floor, 1e-16), 1 - 1e-16))
