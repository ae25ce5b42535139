"""The turns of a duel for a learner that only samples them."""

from random import Random

from ...envs.openspiel.turns import Result, Turn, Turns
from ...rules.position import A, B
from ...rules.rolling import RecordingRoller, random_faces


class RolledTurns(Turns):
    """The same `turns`, but a round is rolled with dice from `seed`, so that it has a single result.

    To list all the results of a round with several exchanges takes far longer than to learn from it. A
    learner that was charged for that would have hardly any steps.
    """

    def __init__(self, turns: Turns, seed: int) -> None:
        super().__init__(turns.duel, turns.max_rounds)
        self._faces = random_faces(Random(seed))
        self._latest: tuple[Turn, Result] | None = None

    def chances(self, turn: Turn) -> list[tuple[Result, float]]:
        """What chance can do. OpenSpiel asks several times in a turn, and gets the same answer."""
        if not turn.has_begun:
            return super().chances(turn)
        if self._latest is None or self._latest[0] is not turn:
            self._latest = turn, self._roll(turn)
        return [(self._latest[1], 1.0)]

    def _roll(self, turn: Turn) -> Result:
        duel, roller = self.duel, RecordingRoller(self._faces)
        position, struck = turn.position, (False, False)
        for moves in duel.meetings(self._choices(turn)):
            before, position = position, duel.play(position, moves, roller)
            hit_a, hit_b = duel.struck(before, position)
            struck = struck[A] or hit_a, struck[B] or hit_b
            if duel.score(position) is not None:
                break
        return Result(position, struck)
