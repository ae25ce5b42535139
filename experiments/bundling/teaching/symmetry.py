"""Flurry is the same under a turn of its circle of cards, so one lesson teaches three."""

from collections.abc import Sequence

import numpy as np

from ....games.flurry.keys import CARDS
from ....training.learning.mirror import renamed
from .lessons import Lessons


def with_cards_turned(lessons: Lessons, names: Sequence[str]) -> Lessons:
    """Flurry's lessons, in all three turns of the circle of cards."""
    return Lessons.joined(
        Lessons(
            lessons.inputs[..., renamed(names, dict(zip(CARDS, CARDS[step:] + CARDS[:step], strict=True)))],
            np.roll(lessons.legal, -step, axis=2),
            np.roll(lessons.payoffs, (-step, -step), axis=(1, 2)),
        )
        for step in range(len(CARDS))
    )
