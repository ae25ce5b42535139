"""A style blended with strong play that has a finite memory of its own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...rules.errors import InputError
from ...rules.odds import Ints
from ...rules.position import B
from ...solver.memory import MAX_MEMORIES, joint_memory, mirrored
from ...solver.mixes import Mixes
from ..player import Player, RowPlayer
from .blend import Blend
from .habits import Habits
from .styled import Styled


class Joint(NamedTuple):
    """Two memories of one side as one.

    Attributes:
        next_memory: Its rule.
        of_style: [joint memory] The style's own memory.
        of_strong: [joint memory] That of strong play.
    """

    next_memory: Ints
    of_style: Ints
    of_strong: Ints


def join(habits: Habits, strong: Player) -> Joint:
    """The pairs of the two memories that can arise. Raises InputError if there are too many."""
    # `joint_memory` takes its second rule as the other side's and mirrors it, which this undoes.
    found = joint_memory(habits.next_memory, mirrored(strong.next_memory))
    if found is None:
        raise InputError(
            f"style: the memories of {habits.style.name} and {strong.name} have over {MAX_MEMORIES} states "
            "together. Choose a style that remembers less, such as random."
        )
    next_memory, parts = found
    return Joint(next_memory, *parts.T)


class _Fixed(RowPlayer):
    """An agent that stays in one state of its memory."""

    def __init__(self, player: Player, memory: int) -> None:
        super().__init__(player.name, player.duel, player.side)
        self._player = player
        self._states = np.flatnonzero(player.row_views(1).memory == memory)

    def row(self, life_a: int) -> Mixes:
        return self._player.row(life_a).take(self._states)


class JointBlend(Styled):
    """One `Blend` for each state of the strong agent's memory, with both memories kept up.

    Args:
        name: What reports call it.
        habits: The style.
        strong: The agent with a memory.
        joint: From `join`.
        blend: Blends the style with an agent that has no memory.
    """

    def __init__(
        self, name: str, habits: Habits, strong: Player, joint: Joint, blend: Callable[[Player], Blend]
    ) -> None:
        super().__init__(name, habits)
        self.memories = len(joint.next_memory)
        self.next_memory = joint.next_memory
        self._strong = strong
        self._joint = joint
        used, blend_of = np.unique(joint.of_strong, return_inverse=True)
        self._blends = [blend(_Fixed(strong, memory)) for memory in used.tolist()]

        # For each state of a row, its place among the blends' rows, when those come one after another.
        cells, recalls, stages = self.duel.life[B], len(habits.recalls), self.duel.odds.stages
        cell, memory, stage = np.indices((cells, self.memories, stages)).reshape(3, -1)
        self._places = np.ravel_multi_index(
            (blend_of[memory], cell, joint.of_style[memory], stage), (len(used), cells, recalls, stages)
        )

    def row(self, life_a: int) -> Mixes:
        return Mixes.joined([blend.row(life_a) for blend in self._blends]).take(self._places)

    def recalled(self, memory: int) -> str:
        of_style, of_strong = int(self._joint.of_style[memory]), int(self._joint.of_strong[memory])
        return f"{self.habits.recalled(of_style)}, {self._strong.recalled(of_strong)}"
