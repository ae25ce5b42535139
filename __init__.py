"""An exact solver, learning environment and NPC opponent for two tabletop duels."""

from typing import TYPE_CHECKING

from .lazy import lazy_names
from .registration import register_environments
from .rules.errors import InputError

if TYPE_CHECKING:
    from .agents import grade, head_to_head, make_agent
    from .sheets import load_duel
    from .solver import Solution, solve

__all__ = ["InputError", "Solution", "grade", "head_to_head", "load_duel", "make_agent", "solve"]
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "load_duel": ".sheets",
        **dict.fromkeys(("Solution", "solve"), ".solver"),
        **dict.fromkeys(("grade", "head_to_head", "make_agent"), ".agents"),
    },
)

register_environments()
