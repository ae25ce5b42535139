"""An agent's floor: exact if its memory is small, and otherwise from rolled duels."""

from typing import NamedTuple

from ...agents.grading.grade import grade
from ...agents.grading.shadow import Shadow
from ...agents.player import Player
from ...agents.reading.reader import Reader
from ...rules.position import SIDES, A
from ...solver.progress import Progress
from .sampling import Sampler


class Floor(NamedTuple):
    """How an agent does in one seat against an opponent who knows it. All the scores are the agent's own.

    Attributes:
        value: What perfect play would score.
        score: The floor. If not `exact`, the score against one hard opponent, which the floor cannot exceed.
        error: The standard error of `score`.
        proven: The floor is at least this.
        exact: Whether `score` is the floor itself.
    """

    value: float
    score: float
    error: float
    proven: float
    exact: bool


def find_floor(player: Player, sampler: Sampler, progress: Progress | None = None) -> Floor:
    """The floor of a `player` in its seat. The `sampler` rolls its duels if it cannot be graded exactly."""
    if player.gradable:
        graded = grade(player, player.duel, seat=SIDES[player.side], progress=progress)
        return Floor(graded.value, graded.floor, error=0.0, proven=graded.floor, exact=True)

    if player.side == A:
        sampled = sampler.sample(player, Shadow(player), progress)
        value, score = sampler.solution.value, sampled.score
    else:
        sampled = sampler.sample(Shadow(player), player, progress)
        value, score = 1 - sampler.solution.value, 1 - sampled.score
    proven = player.assured if isinstance(player, Reader) else 0.0
    return Floor(value, min(max(score, proven), value), sampled.error, proven, exact=False)
