"""A whole duel's equilibrium with its proof, in the solver's own numbering."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..rules.odds import Floats
from .mixes import Mixes

if TYPE_CHECKING:
    from .method import Method, Payoffs


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Perfect play in every state. Each grid is [life of A, phase, life of B], and holds A's score."""

    method: "Method"
    """The method that found it, for further work on the same duel."""
    rows: list[tuple[Mixes, Mixes]]
    """Both sides' mixes, by A's life less 1."""
    values: Floats
    """The scores under perfect play."""
    lowest: Floats
    """The scores when B replies best to A's strategy."""
    highest: Floats
    """The scores when A replies best to B's strategy."""
    hard_cells: Counter[str]
    """How many cells needed each of the method's fallbacks, by its name."""

    def payoffs(self) -> "Payoffs":
        """The stage games, with perfect play afterwards."""
        return self.method.payoffs(self.values)
