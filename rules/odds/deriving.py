"""A duel's odds, in the most compact form that its game allows."""

from typing import TYPE_CHECKING

from . import Derived
from .blow_deriving import derive_blow_odds
from .graph_deriving import derive_graph_odds

if TYPE_CHECKING:
    from ..duel import Duel


def derive_odds(duel: "Duel") -> Derived:
    """Work out a duel's odds from its own `begin` and `play`.

    Raises:
        InputError: The game is too large, or does what no game may.
    """
    try:
        return derive_blow_odds(duel)
    except Exception:
        # Stand-ins for the lives can upset a sound game in any way. If the fault is the game's own, it
        # comes again with real numbers, where its message is of more use.
        pass
    return derive_graph_odds(duel)
