"""Any agent on the skill dial: a style at skill 0, and the agent itself at 100."""

from collections.abc import Mapping

from ...rules.errors import InputError
from ...rules.match import Reveal
from ...rules.odds import Floats
from ...solver.memory import MAX_MEMORIES
from ...solver.mixes import Mixes
from ...solver.progress import Progress
from ..player import Player
from ..view import Views
from .dial import DEFAULT_SKILL, Dial
from .habits import Habits
from .noble import dial_options

# `of` names another agent, with options of its own, so it comes last.
DIAL_KEYS = ("skill", "style", "of")


class _CachedRows(Player):
    """An agent whose rows are worked out once, for a dial that asks for each many times."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.name, player.duel, player.side)
        self.memories = player.memories
        self._player = player
        self._rows: dict[int, Mixes] = {}

    def mix_batch(self, views: Views) -> Floats:
        return self._player.mix_batch(views)

    def remember(self, memory: int, reveal: Reveal) -> int:
        return self._player.remember(memory, reveal)

    def recalled(self, memory: int) -> str:
        return self._player.recalled(memory)

    def row(self, life_a: int) -> Mixes:
        if life_a not in self._rows:
            self._rows[life_a] = self._player.row(life_a)
        return self._rows[life_a]


def at_skill(player: Player, skill: int, habits: Habits, name: str, progress: Progress | None) -> Player:
    """Blend an agent with a style, so that its floor is `skill` per cent of the way from the style's.

    Returns:
        The blend, called `name`. At skill 100 it is the `player` itself.

    Raises:
        InputError: The agent has no exact floor, or its memory and the style's are too large together.
    """
    if skill == 100:
        return player
    _require_floor(player)
    return Dial(habits, _CachedRows(player), progress).player(skill, name)


def make_dialled(player: Player, options: Mapping[str, str], progress: Progress | None) -> Player:
    """Put a seated agent on the dial, by the options `skill` and `style`. Raises InputError if it cannot."""
    _require_floor(player)
    skill, habits = dial_options(options, player.duel, player.side, DEFAULT_SKILL, "random")
    name = f"dial:skill={skill},style={habits.style.name},of={player.name}"
    return at_skill(player, skill, habits, name, progress)


def _require_floor(player: Player) -> None:
    if not player.gradable:
        memory = "an unbounded memory" if player.watches else f"over {MAX_MEMORIES} states of memory"
        raise InputError(
            f"skill: {player.name} has {memory}, so it has no exact floor, and no dial. "
            "Leave out the skill and the style."
        )
