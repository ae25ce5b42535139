"""How each bundled network is made. Only this module needs torch."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from math import exp
from random import Random

import numpy as np
import torch

from ...agents.network import Network
from ...agents.odds_features import odds_features
from ...rules.duel import Duel
from ...rules.position import A, B
from ...rules.sheet import MAX_HP
from ...solver.equilibrium import Progress
from ...training.distilling import distil
from ...training.lessons import Lessons, input_names, lessons_of
from ...training.policies import network_of
from ...training.trainer import train
from .pairs import DRAWS, RANGES

TAUGHT = {"duelist": (36_000, 10, (256, 256, 256), 16_000), "flurry": (2000, 40, (128, 128, 128), 4000)}
"""Solved duels, positions in each, the hidden layers, and steps of the optimiser."""
REINFORCED = {"duelist": (1500, 96, 30_000_000), "flurry": (300, 64, 10_000_000)}
"""Duels in the pool, the width of the two hidden layers, and steps of self-play."""


def taught(variant: str, scale: float, progress: Progress) -> Network:
    """From the solver alone. `scale` shortens the work."""
    duels, positions, widths, steps = TAUGHT[variant]
    duels, steps, parts = max(round(duels * scale), 20), max(round(steps * scale), 20), []
    for number in range(duels):
        rng = Random(f"lessons {number}")
        duel = DRAWS[variant](rng, rng.choice((20, 35, 60, 60)))  # small duels are quicker, and teach as much
        parts += lessons_of(duel, positions, np.random.default_rng(number))
        progress(number + 1, 2 * duels)
    torch.set_num_threads(1)
    names = input_names(DRAWS[variant](Random(0)))
    actor = distil(
        Lessons.joined(parts), names, widths, steps, lambda done, total: progress(total + done, 2 * total)
    )
    return network_of(actor, variant, names, trained_for=RANGES[variant])


def reinforced(variant: str, scale: float, progress: Progress) -> Network:
    """By self-play alone. The solver only grades, to choose the checkpoint."""
    duels, width, steps = REINFORCED[variant]
    steps = round(steps * scale)
    with tempfile.TemporaryDirectory() as folder:
        pool = list(islice(_likely_contests(variant), max(round(duels * scale), 2)))
        train(
            pool,
            folder,
            steps=steps,
            width=width,
            intervals=5,
            report=lambda grade, _: progress(min(grade.steps, steps), steps),
        )
        return replace(Network.load(folder), trained_for=RANGES[variant])


def _likely_contests(variant: str) -> Iterator[Duel]:
    """Those in which both would need about as long to win, which takes no solve to see."""
    for number in count():
        duel = DRAWS[variant](Random(f"self-play {number}"))
        if 0.55 < _rounds_to_win(duel, A) / _rounds_to_win(duel, B) < 1.8:
            yield duel


def _rounds_to_win(duel: Duel, side: int) -> float:
    odds = duel.blow(side).damage_odds(MAX_HP)
    blows = duel.life[1 - side] / float(odds @ np.arange(len(odds))) + 0.5
    return blows / exp(odds_features(duel, side).get("my_rate", 0))
