"""Agents: perfect play, users' own, and the exact grade of any of them."""

from ..rules.match import Reveal
from .cards import CardReader
from .grading import Grade, grade, head_to_head
from .leaks import Leak
from .matchup import Matchup
from .notes import Notes
from .player import Player
from .reader import Reader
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
