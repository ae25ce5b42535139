"""An agent's mix by name, for the reports that show one."""

import numpy as np

from ....agents.player import Player
from ....agents.view import View
from ....rules.odds import Floats, sums_at


def chances_to_draw(player: Player, view: View) -> tuple[Floats, tuple[str, ...]]:
    """What an agent draws from in a view: the chances, and the names that they belong to.

    These are its choices or, if it must first make its guess, the moves that it may name.
    """
    duel, chances = player.duel, player.mix(view)
    if view.naming:
        return sums_at(duel.choice_moves[:, 0], chances, len(duel.guesses)), duel.guesses
    return chances, duel.choices


def by_name(chances: Floats, names: tuple[str, ...]) -> dict[str, float]:
    """The chances that are above 0, by name, the largest first."""
    order = np.argsort(-chances, kind="stable")
    return {names[number]: float(chances[number]) for number in order if chances[number] > 0}
