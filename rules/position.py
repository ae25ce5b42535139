"""The two sides, and how a duel is scored. Side 0 is A, the player's character, and side 1 is B, the NPC."""

from typing import Any, TypeAlias

from .fields import one_of

A = 0
"""The first side, which is the player's character."""
B = 1
"""The second side, which is the NPC."""
NOBODY = -1
"""Neither side, as when nobody holds the guess."""
SIDES: tuple[str, str] = ("a", "b")

WIN, DRAW, LOSS = 1.0, 0.5, 0.0

# All that is public about a duel at one moment. Each game has its own named tuple, with its own fields.
Position: TypeAlias = Any


def read_side(side: object) -> int:
    """The number of a side that is given as "a" or "b", or by its number. Raises InputError for any other."""
    if side in (A, B):
        return A if side == A else B
    return SIDES.index(one_of(*SIDES)(side))


def score_for(winner: int) -> float:
    """A's score when this side, or NOBODY, wins."""
    return {A: WIN, B: LOSS, NOBODY: DRAW}[winner]


def winner_of(score: float) -> int:
    """The side that has the better of A's score, or NOBODY."""
    return leader(score - DRAW)


def leader(lead: float) -> int:
    """The side that is ahead when A leads by so much, or NOBODY."""
    if lead == 0:
        return NOBODY
    return A if lead > 0 else B
