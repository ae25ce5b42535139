"""The games, each with its keys, rules and words together, and the interface that they are written against.

Nothing outside this package knows one game from another. It finds a game in the registry, and uses it
through `Duel`. The names here are all that a game needs; docs/reference/games.md explains them.
"""

from ..rules.columns import Column
from ..rules.dice import Dice
from ..rules.duel import Duel
from ..rules.keys import Choice, DiceKey, Key, Keys, Number, Option, Switch
from ..rules.meters import Meter
from ..rules.moves import Move, Slot
from ..rules.position import NOBODY, A, B
from ..rules.rolling import Roller
from ..rules.words import Words
from .registry import all_games, find_game, register

__all__ = [
    "NOBODY",
    "A",
    "B",
    "Choice",
    "Column",
    "Dice",
    "DiceKey",
    "Duel",
    "Key",
    "Keys",
    "Meter",
    "Move",
    "Number",
    "Option",
    "Roller",
    "Slot",
    "Switch",
    "Words",
    "all_games",
    "find_game",
    "register",
]
