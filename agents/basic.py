"""The two ends of skill: perfect play and even play."""

from functools import cached_property

from ..rules.duel import Duel
from ..solver.mixes import Mixes, even_mixes
from ..solver.progress import Progress
from ..solver.solution import equilibrium_of
from .player import RowPlayer


class Nash(RowPlayer):
    """The solved equilibrium."""

    def __init__(self, duel: Duel, side: int, progress: Progress | None = None) -> None:
        super().__init__("nash", duel, side)
        self._equilibrium = equilibrium_of(duel, progress)

    def row(self, life_a: int) -> Mixes:
        return self._equilibrium.rows[life_a - 1][self.side]


class Random(RowPlayer):
    """Every legal choice is equally likely, and so is every guess. It ignores the answers."""

    def __init__(self, duel: Duel, side: int) -> None:
        super().__init__("random", duel, side)

    def row(self, life_a: int) -> Mixes:
        return self._row

    @cached_property
    def _row(self) -> Mixes:
        return even_mixes(self.duel.odds, self.side)
