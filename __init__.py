"""An exact solver, learning environment and NPC opponent for tabletop duels."""

from typing import TYPE_CHECKING

from .lazy import lazy_names
from .registration import register_environments
from .release import RELEASE
from .rules.errors import InputError

if TYPE_CHECKING:
    from .agents import grade, head_to_head, make_agent
    from .experiments.notebook import Study, SuiteResult, Tournament, arena, study, suite
    from .sheets import load_duel
    from .solver import Solution, solve

__version__ = RELEASE
__all__ = [
    "InputError",
    "Solution",
    "Study",
    "SuiteResult",
    "Tournament",
    "__version__",
    "arena",
    "grade",
    "head_to_head",
    "load_duel",
    "make_agent",
    "solve",
    "study",
    "suite",
]
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "load_duel": ".sheets",
        **dict.fromkeys(("Solution", "solve"), ".solver"),
        **dict.fromkeys(("grade", "head_to_head", "make_agent"), ".agents"),
        **dict.fromkeys(
            ("Study", "SuiteResult", "Tournament", "arena", "study", "suite"), ".experiments.notebook"
        ),
    },
)

register_environments()
