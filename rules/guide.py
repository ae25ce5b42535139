"""How a game's rules are explained."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .duel import Duel


class Guide:
    """Those of one duel."""

    def __init__(self, duel: "Duel") -> None:
        self.duel = duel
