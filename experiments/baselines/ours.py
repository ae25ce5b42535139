"""The methods of `touche train`, with its defaults.

Their schedules need the number of steps in advance, so that is fitted to the budget of time.
"""

import tempfile
from contextlib import suppress
from pathlib import Path

from ...agents.networks.network import Network
from ...rules.duel import Duel
from ...rules.position import SIDES
from ...training.grading.callback import Graded
from ...training.runs.folder import RunFolder
from ...training.runs.run import Run
from ...training.settings import Settings
from .protocol import CHECKPOINTS, Checkpoint, Stopwatch

# Trials begin from this guess at the steps in a second.
_LIKELY_PACE = 50_000
_TRIALS = 2
_LEAST_STEPS = 1000
# A run whose time misses the budget by more than this share is made again, in at most so many tries.
_TOLERANCE = 0.25
_TRIES = 3


class _TrialOverError(Exception):
    """A trial has gone as far as it needs."""


class _TimedRun(Run):
    """A run that notes its `curve`. Its clock stands while it grades and saves."""

    def __init__(self, folder: RunFolder, is_trial: bool) -> None:
        super().__init__(folder, self._note)
        self.curve: list[Checkpoint] = []
        self._watch = Stopwatch()
        self._is_trial = is_trial

    def measure(self, network: Network) -> Graded:
        self._watch.stop()
        return super().measure(network)

    def _note(self, grade: Graded, _best: Graded) -> None:
        a, b = (100 * grade.exploitability[seat] for seat in SIDES)
        self.curve.append(Checkpoint(self._watch.seconds, grade.steps, a, b))
        if self._is_trial and grade.steps:
            raise _TrialOverError
        self._watch.start()


def learn(duel: Duel, method: str, seed: int, steps: int, is_trial: bool = False) -> list[Checkpoint]:
    """Train by a method for so many steps, and return the curve. A trial ends at its first checkpoint."""
    settings = Settings(duel.variant, method=method, seed=seed, steps=steps, intervals=CHECKPOINTS)
    with tempfile.TemporaryDirectory() as out:
        folder = RunFolder.new(Path(out), settings, [duel])
        try:
            run = _TimedRun(folder, is_trial)
            with suppress(_TrialOverError):
                run.learn()
        finally:
            folder.end()
    return run.curve


def learn_for(
    duel: Duel, method: str, seed: int, seconds: float, like: Checkpoint | None
) -> list[Checkpoint]:
    """Train by a method for about so many seconds of processor time, and return the curve.

    The steps follow from the pace of `like`, which is the end of an earlier run, or else from trials.
    """
    steps = _steps_in(seconds, like) if like else _steps_by_trial(duel, method, seconds)
    curve = learn(duel, method, seed, steps)
    for _ in range(_TRIES - 1):
        fitting = _steps_in(seconds, curve[-1])
        if abs(curve[-1].seconds / seconds - 1) <= _TOLERANCE or fitting == steps:
            break
        steps, curve = fitting, learn(duel, method, seed, fitting)
    return curve


def warm_up(duel: Duel, method: str) -> None:
    """Import and compile all that a method needs."""
    learn(duel, method, 0, _LEAST_STEPS, is_trial=True)


def _steps_in(seconds: float, like: Checkpoint) -> int:
    """The steps that fit in so many seconds, at the pace of an earlier run."""
    # Windows counts processor time in ticks of a sixty-fourth of a second.
    return max(round(seconds * like.steps / max(like.seconds, 1 / 64)), _LEAST_STEPS)


def _steps_by_trial(duel: Duel, method: str, seconds: float) -> int:
    """The steps that fit in so many seconds. It takes several trials, since longer runs step faster."""
    steps = max(round(seconds * _LIKELY_PACE), _LEAST_STEPS)
    for _ in range(_TRIALS):
        steps = _steps_in(seconds, learn(duel, method, 0, steps, is_trial=True)[-1])
    return steps
