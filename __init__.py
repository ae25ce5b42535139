"""An exact solver, learning environment and NPC opponent for two tabletop duels."""

from typing import TYPE_CHECKING

from .lazy import lazy_names
from .rules.errors import InputError

if TYPE_CHECKING:
    from .sheets import load_duel
    from .solver.solution import Solution, solve

__all__ = ["InputError", "Solution", "load_duel", "solve"]
__getattr__, __dir__ = lazy_names(
    __name__, {"load_duel": ".sheets", "Solution": ".solver.solution", "solve": ".solver.solution"}
)
