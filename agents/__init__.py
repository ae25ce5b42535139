"""Agents: whatever can play a side of a duel, and the exact grade of any of them.

The modules here hold what all agents share: what they see (`view`, `observations`), their interface
(`player`, `seat`) and their names (`specs`), with the simplest kinds (`basic`, `user`, `policy_table`).
The folders hold the rest: `nobles`, `reading`, `networks`, `paper` and `grading`. `even_match` finds
a fair opponent for a character.
"""

from ..rules.match import Reveal
from .grading.grade import Grade, grade, head_to_head
from .grading.leaks import Leak
from .grading.matchup import Matchup
from .observations import Observer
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
    "Observer",
    "Player",
    "Reader",
    "Reveal",
    "View",
    "Views",
    "grade",
    "head_to_head",
    "make_agent",
]
