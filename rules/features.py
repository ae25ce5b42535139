"""What a network sees of a game."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .duel import Duel


class Features:
    """Those of one duel."""

    def __init__(self, duel: "Duel") -> None:
        self.duel = duel
