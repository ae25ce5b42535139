"""Flurry: a roll of dice, and then one throw of rock-paper-scissors with cards. It is for Index Card RPG."""

from .duel import Flurry

__all__ = ["Flurry"]
