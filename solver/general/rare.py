"""Strategies with their rare chances dropped, or made commoner. Both answers to a guess keep one chance."""

import numpy as np

from ...rules.odds import Floats
from ..branches import NO_BRANCHES, NO_GUESS, YES_BRANCHES

# To make the chances below the first number commoner, their ratio to it is raised to the second.
_RARE, _SOFTENING = 1e-2, 1 / 8


def has_chances_up_to(strategy: Floats, most: float) -> bool:
    """Whether a strategy has any chance that is above 0, and no more than `most`."""
    return bool(((strategy > 0) & (strategy <= most)).any())


def without_rare(strategy: Floats, cut: float) -> Floats:
    """A strategy without its chances up to `cut`. The likeliest guess and choice always stay."""
    if not has_chances_up_to(strategy, cut):
        return strategy

    def common(chances: Floats) -> Floats:
        return chances * ((chances > cut) | (chances == chances.max(axis=-1, keepdims=True)))

    return _scaled(common(strategy), common(_branch_chances(strategy)))


def softened(strategy: Floats) -> Floats:
    """A strategy with its rare chances made commoner, but still in the same order."""

    def raised(chances: Floats) -> Floats:
        return np.maximum(chances, _RARE * (chances / _RARE) ** _SOFTENING * (chances < _RARE))

    return _scaled(raised(strategy), raised(_branch_chances(strategy)))


def _branch_chances(strategy: Floats) -> Floats:
    """[state, branch] The chance of a branch's guess, which is exactly the same for both answers."""
    chances = strategy.sum(axis=2)
    chances[:, NO_BRANCHES] = chances[:, YES_BRANCHES]
    return chances


def _scaled(weights: Floats, branch_weights: Floats) -> Floats:
    """The strategy with these weights of each choice within its branch, and of each branch's guess."""
    in_all = branch_weights[:, NO_GUESS] + branch_weights[:, YES_BRANCHES].sum(axis=1)
    totals = weights.sum(axis=2)
    return weights * (branch_weights / in_all[:, None] / np.where(totals > 0, totals, 1))[:, :, None]
