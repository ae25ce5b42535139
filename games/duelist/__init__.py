"""The Duelist: two secretly scripted moves a round, for Castles & Crusades."""

from .duel import Duelist

__all__ = ["Duelist"]
