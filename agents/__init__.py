"""Agents: perfect play, users' own, and the exact grade of any of them."""

from ..rules.match import Reveal
from .grading.grade import Grade, grade, head_to_head
from .grading.leaks import Leak
from .grading.matchup import Matchup
from .player import Player
from .reading.card_reader import CardReader
from .reading.notes import Notes
from .reading.reader import Reader
from .specs import make_agent
from .user import Agent, AgentError
from .view import View, Views

__all__ = [
    "Agent",
    "AgentError",
    "CardReader",
    "Grade",
    "Leak",
    "Matchup",
    "Notes",
    "Player",
    "Reader",
    "Reveal",
    "View",
    "Views",
    "grade",
    "head_to_head",
    "make_agent",
]
