"""Which method solves a duel."""

from ..rules.odds import Odds
from ..rules.odds.blows import BlowOdds
from ..rules.odds.graph import GraphOdds
from ..rules.odds.timed import TimedOdds
from .equilibrium import Equilibrium
from .kernels.method import CompiledMethod
from .kernels.timed import TimedMethod
from .method import Method
from .progress import Progress


def method_for(odds: Odds) -> Method:
    """The method that solves a duel with these `odds`. Keep it to reuse its work."""
    if isinstance(odds, BlowOdds):
        return CompiledMethod(odds)
    if isinstance(odds, TimedOdds):
        return TimedMethod(odds)
    assert isinstance(odds, GraphOdds)
    # It needs SciPy's sparse matrices, which the bundled games' usual duels need not wait for.
    from .general.method import GeneralMethod

    return GeneralMethod(odds)


def find_equilibrium(odds: Odds, progress: Progress | None = None, cores: int | None = None) -> Equilibrium:
    """Solve a duel with these `odds`. `Method.equilibrium` describes the other arguments and the result."""
    return method_for(odds).equilibrium(progress, cores)
