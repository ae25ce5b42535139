"""What a duel in play is described by: what it waits for, and the rounds and rulings of its story."""

from typing import NamedTuple

from ..rules.position import Position
from ..rules.rolling import Roll
from ..rules.rounds import Round


class Need(NamedTuple):
    """Something that the duel is waiting for.

    Attributes:
        kind: "choice", "guess" or "dice".
        side: Who must give it.
        roll: For dice, what is to be rolled.
    """

    kind: str
    side: int
    roll: Roll | None = None


class Played(NamedTuple):
    """A finished round.

    Attributes:
        number: Which round it was, from 1.
        guess: The move that the guesser named, if anyone held the guess.
        round: Its choices, dice and positions.
    """

    number: int
    guess: int | None
    round: Round


class Ruling(NamedTuple):
    """A ruling of the game master.

    Attributes:
        kind: "adjust", "bonus", "yield" or "spare".
        side: Whom it is about.
        before: The position before it.
        after: The position after it.
        amount: For a bonus, how much. A penalty is below 0.
    """

    kind: str
    side: int
    before: Position
    after: Position
    amount: int = 0


class Occasion(NamedTuple):
    """How a duel stood when the NPC chose.

    Attributes:
        last: The round before, if there was one.
        position: The position, with any dice that open the round.
    """

    last: Played | None
    position: Position
