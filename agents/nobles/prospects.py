"""The exact chances of each kind of player against a noble, at any skill."""

from collections.abc import Sequence
from functools import cache, partial

from ...rules.duel import Duel
from ...rules.position import B
from ...sheets.style_files import Style
from ...solver.flow import Flow
from ...solver.progress import Progress, Tapering, split
from ...solver.threads import side_by_side
from .dial import NO_ROOM, PASSES_FOR_ONE_SKILL, Dial
from .habits import Habits
from .people import KINDS, Person
from .watching import Watching


class Prospects:
    """How a player, as A, fares against a noble.

    Args:
        duel: What is played.
        style: The noble's style.
        progress: Is told how far the work has come, as one figure that only rises.
        skills: About how many skills will be asked about.
        kinds: About how many kinds of player will be asked about.

    Attributes:
        dial: The noble's dial.
        wins: Gives the chance that a kind of player, from `KINDS`, wins at a skill.
    """

    def __init__(
        self, duel: Duel, style: Style, progress: Progress | None = None, skills: int = 1, kinds: int = 1
    ) -> None:
        passes, meetings = max(skills * (PASSES_FOR_ONE_SKILL - 2), PASSES_FOR_ONE_SKILL), skills * kinds
        dialling, meeting = split(progress, [passes, meetings])
        self.dial = Dial(Habits(style, duel, B), progress=dialling, passes=passes)
        self._meetings = Tapering(meeting, meetings)
        self._watching = Watching(self.dial.habits)
        self.wins = cache(self._wins)

    def meeting(self, kind: str, skill: int) -> Flow:
        """Where the duel goes between that kind of player and the noble at that skill."""
        person = Person(kind, self.dial.habits, self._watching)
        noble = self.dial.player(skill, "noble", quietly=True)
        # The person remembers just what the noble does, so the dial's duel has the memory of both.
        flow = self.dial.method.follow(lambda life_a: (person.row(life_a), noble.row(life_a)))
        self._meetings.next_part()(1, 1)
        return flow

    def table(self, skills: Sequence[int]) -> list[dict[str, float]]:
        """For each of the `skills`, every kind of player's chance of winning. It uses all the cores."""
        self.dial.prepare()
        if not self._is_settled(0):
            # The threads share this table, so it is made before they start.
            _ = self._watching.replies
        threads = self.dial.method.threads
        side_by_side([partial(self.dial.setting, skill) for skill in skills], threads)
        side_by_side([partial(self.wins, kind, skill) for kind in KINDS for skill in skills], threads)
        return [{kind: self.wins(kind, skill) for kind in KINDS} for skill in skills]

    def _wins(self, kind: str, skill: int) -> float:
        return 0.0 if self._is_settled(skill) else self.meeting(kind, skill).win

    def _is_settled(self, skill: int) -> bool:
        """Whether even the best reply never wins, to within rounding, so that no player does."""
        # The value is known already, and where it leaves the player a chance no floor need be found.
        return self.dial.highest > 1 - NO_ROOM and self.dial.setting(skill).floor > 1 - NO_ROOM
