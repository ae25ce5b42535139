"""Chances as whole faces of a die."""

import numpy as np

from ...rules.errors import InputError, shown
from ...rules.odds import Floats, Ints

DICE = {"d100": 100, "d6": 6}


def read_die(value: object) -> int:
    """The number of faces, from "d100", "d%", "d6" or that number. Any other die raises InputError."""
    faces = str(value).strip().lower().removeprefix("1d").removeprefix("d")
    name = "d" + faces.replace("%", "100")
    if name not in DICE:
        raise InputError(f"{shown(value)} is not a die that a card can use. Give {' or '.join(DICE)}.")
    return DICE[name]


def as_faces(chances: Floats, die: int) -> Ints:
    """[..., entry] Chances rounded by largest remainder. Each list adds up to the die, unless it is all 0."""
    # Rounding first lets equal chances tie, and so gives the same card on every machine.
    exact = (die * shares(chances)).round(7)
    faces = np.floor(exact).astype(np.int64)
    spare_faces = np.where(chances.any(axis=-1), die - faces.sum(axis=-1), 0)
    remainders = (exact - faces).round(7)
    rank = np.argsort(-remainders, axis=-1, kind="stable").argsort(axis=-1)
    return faces + (rank < spare_faces[..., None])


def shares(weights: Floats | Ints) -> Floats:
    """[..., entry] Weights scaled to add up to 1, unless they are all 0."""
    return weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300)
