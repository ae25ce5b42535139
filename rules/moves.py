"""Moves, and the slots in which a duelist's moves make up one choice."""

from typing import NamedTuple

# It stands between the moves in a choice's name, as in "strike/parry".
SEPARATOR = "/"


class Move(NamedTuple):
    """One thing that a duelist can do.

    Attributes:
        name: In lower case, and without a slash.
        tags: The words by which styles like it. The bundled styles look for "offensive", "defensive",
            "switch", "physical" and "mental".
        beats: The names of the opponent's moves that it gets the better of.
        about: A few words on it, for a player's hand.
    """

    name: str
    tags: tuple[str, ...] = ()
    beats: tuple[str, ...] = ()
    about: str = ""


class Slot(NamedTuple):
    """One part of a choice, which is filled with one move.

    Attributes:
        name: Its column in a policy file, such as "card", "first" or "aim".
        moves: What it may be filled with.
        label: What the page calls it. By default, its name.
        exchange: When it is played, counting from 0. Slots with the same number are played together.
    """

    name: str
    moves: tuple[Move, ...]
    label: str = ""
    exchange: int = 0

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its moves."""
        return tuple(move.name for move in self.moves)

    @property
    def title(self) -> str:
        """Its label, or else its name with a capital."""
        return self.label or self.name.capitalize()
