"""What every agent that plays in a style shares: the style's memory."""

from functools import cached_property

from ...rules.odds import Ints
from ..player import RowPlayer
from .habits import Habits


class Styled(RowPlayer):
    """An agent whose duel, side and memory are those of its `habits`."""

    def __init__(self, name: str, habits: Habits) -> None:
        super().__init__(name, habits.duel, habits.side)
        self.habits = habits
        self.memories = len(habits.recalls)

    @cached_property
    def next_memory(self) -> Ints:
        return self.habits.next_memory

    def recalled(self, memory: int) -> str:
        return self.habits.recalled(memory)
