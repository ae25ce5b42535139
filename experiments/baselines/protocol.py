"""The duels, the clock and the grade, which are the same for every learner."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ...agents.grading.best_reply import BestReply
from ...agents.player import Player
from ...rules.duel import Duel
from ...rules.position import A, B
from ...sheets.loading import load_duel
from ...solver.solution import solve
from ...training.settings import METHODS

DUELS: dict[str, Callable[[], Duel]] = {
    "flurry": lambda: load_duel("flurry", rules="mind-game"),
    "duelist": lambda: load_duel("duelist", "knight", "count", hp=(12, 12)),
}
PLAIN_PPO, NFSP = "sb3-ppo", "nfsp"
# The method `expected` is left out, since it is told the rules' odds and the others only see their dice.
LEARNERS = (*(method for method in METHODS if method != "expected"), PLAIN_PPO, NFSP)
SECONDS = 20.0
SEEDS = 5
CHECKPOINTS = 10


class Checkpoint(NamedTuple):
    """A policy's grade at one point of a run.

    Attributes:
        seconds: The processor time spent on learning so far.
        steps: The steps learned from so far.
        a: Its exploitability as A, in points.
        b: Its exploitability as B.
    """

    seconds: float
    steps: int
    a: float
    b: float

    @property
    def points(self) -> float:
        """The mean of both seats."""
        return (self.a + self.b) / 2


class Stopwatch:
    """Adds up this process's processor time from each `start` to the next `stop`."""

    def __init__(self) -> None:
        self._before = 0.0
        self._started: float | None = None

    @property
    def seconds(self) -> float:
        """The time so far."""
        return self._before + (0 if self._started is None else time.process_time() - self._started)

    def start(self) -> None:
        """Go on counting."""
        self._before, self._started = self.seconds, time.process_time()

    def stop(self) -> None:
        """Stop counting."""
        self._before, self._started = self.seconds, None


def given_away(player: Player) -> float:
    """The points that a seated agent gives away to its best reply, exactly."""
    value = solve(player.duel).value
    return 100 * max((value if player.side == A else 1 - value) - BestReply(player).floor, 0)


def learn_by_the_clock(
    learn_a_little: Callable[[], int], seated: Callable[[int], Player], seconds: float
) -> list[Checkpoint]:
    """Learn until the time is up, with a grade at the start and after each equal share of it.

    Args:
        learn_a_little: It does the least piece of learning, and returns its number of steps.
        seated: It gives the policy as it is now, for a side.
        seconds: The budget. The piece that crosses it is finished.
    """
    watch, steps, curve = Stopwatch(), 0, []
    for number in range(CHECKPOINTS + 1):
        watch.start()
        while number and watch.seconds < seconds * number / CHECKPOINTS:
            steps += learn_a_little()
        watch.stop()
        curve.append(Checkpoint(watch.seconds, steps, given_away(seated(A)), given_away(seated(B))))
    return curve
