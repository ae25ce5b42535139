"""Further inputs for the bundled networks: odds that a player could work out from the two sheets."""

import numpy as np

from ...rules.duel import Duel
from ..observations import Singles
from ..view import Views


class OddsFeatures:
    """The game's `odds_inputs` for one side of a duel, as a network takes them.

    Attributes:
        names: The name of each. A game may have none.
    """

    def __init__(self, duel: Duel, side: int) -> None:
        self._inputs = duel.features.odds_inputs(side)
        self.names = self._inputs.names

    def observe(self, views: Views) -> Singles:
        """[view, feature] The inputs for some views of this duel and side."""
        lives = views.life_a, views.life_b
        return self._inputs.values(views.stage, lives[views.side], lives[1 - views.side]).astype(np.float32)
