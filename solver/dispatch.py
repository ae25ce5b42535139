"""Which method solves a duel."""

from ..rules.odds import Odds
from .equilibrium import Equilibrium, Progress
from .kernels.method import CompiledMethod
from .method import Method


def method_for(odds: Odds) -> Method:
    """The method that solves a duel with these `odds`. Getting it costs nothing; keep it to reuse its work.

    Raises:
        InputError: If no method can solve the duel. The message names the assumption that it breaks.
    """
    return CompiledMethod(odds)


def find_equilibrium(odds: Odds, progress: Progress | None = None, cores: int | None = None) -> Equilibrium:
    """Solve a duel with these `odds`. `Method.equilibrium` describes the other arguments and the result."""
    return method_for(odds).equilibrium(progress, cores)
