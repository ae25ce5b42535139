"""How much of a training run is spent in the environment."""

import tempfile
import time
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from .measure import Row, Settings, compare, seconds
from .solver import knight_count, with_hp


def environment_share(settings: Settings) -> Iterator[Row]:
    """The environment's steps a second against the whole run's. Its share of the time is 1 over the ratio."""
    from ...training.trainer import train
    from ...training.vec_env import DuelVecEnv

    duel, steps = with_hp(knight_count(), 20), 2000 if settings.quick else 2_000_000
    step_wait, spent = DuelVecEnv.step_wait, {"environment": 0.0, "run": 0.0}

    def timed_step(env: DuelVecEnv) -> Any:
        start, step = time.perf_counter(), step_wait(env)
        spent["environment"] += time.perf_counter() - start
        return step

    def run(steps: int) -> float:
        spent["environment"] = 0.0
        with tempfile.TemporaryDirectory() as folder, patch.object(DuelVecEnv, "step_wait", timed_step):
            spent["run"] = seconds(lambda: train(duel, folder, steps=steps, intervals=4))
        return steps / spent["environment"]

    run(2000)
    yield compare(
        "The environment within touche train",
        lambda: run(steps),
        "that whole run",
        lambda: steps / spent["run"],
        unit="steps/s",
        target=None,
        settings=settings,
    )
