"""Chances as whole faces of a die."""

import numpy as np

from ...rules.errors import InputError, shown
from ...rules.odds import Floats, Ints

DICE = {"d100": 100, "d6": 6}


def read_die(value: object) -> int:
    """The number of faces, from "d100", "d%", "d6" or that number."""
    word = "d" + str(value).strip().lower().removeprefix("1d").removeprefix("d").replace("%", "100")
    if word not in DICE:
        raise InputError(f"{shown(value)} is not a die that a card can use. Give {' or '.join(DICE)}.")
    return DICE[word]


def as_faces(chances: Floats, die: int) -> Ints:
    """[..., entry] Rounded by largest remainder. Each list adds up to the die, unless it is all zeros."""
    # Rounding first lets equal chances tie, and so gives the same card on every machine.
    exact = (die * shares(chances)).round(7)
    faces = np.floor(exact).astype(np.int64)
    spare = (die - faces.sum(axis=-1, keepdims=True)) * chances.any(axis=-1, keepdims=True)
    rank = np.argsort((faces - exact).round(7), axis=-1, kind="stable").argsort(axis=-1)
    return faces + (rank < spare)


def shares(weights: Floats | Ints) -> Floats:
    """[..., entry] Scaled to add up to 1, unless they are all 0."""
    return weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300)
