"""An agent's floor: exact if its memory is small, and otherwise from rolled duels."""

from typing import NamedTuple

from ...agents.grading.grade import grade
from ...agents.grading.shadow import Shadow
from ...agents.player import Player
from ...agents.reading.reader import Reader
from ...rules.position import SIDES, A
from .sampling import Sampler


class Floor(NamedTuple):
    """All are the agent's own scores."""

    value: float
    """Under perfect play."""
    score: float
    """The floor. If not `exact`, the score against one hard opponent, which the floor cannot exceed."""
    error: float
    proven: float
    """The floor is at least this."""
    exact: bool


def find_floor(player: Player, sampler: Sampler) -> Floor:
    if player.gradable:
        found = grade(player, player.duel, seat=SIDES[player.side])
        return Floor(found.value, found.floor, 0.0, found.floor, True)
    shadow, value = Shadow(player), sampler.solution.value
    score, error, _ = sampler.sample(player, shadow) if player.side == A else sampler.sample(shadow, player)
    value, score = (value, score) if player.side == A else (1 - value, 1 - score)
    proven = player.assured if isinstance(player, Reader) else 0.0
    return Floor(value, min(max(score, proven), value), error, proven, False)
