"""How a game asks for dice, and the roller that serves real play.

A game never sees bare faces. With each roll it gives a function that reads them, and gets back only the
reading: pass or fail, say, or so many successes. The roller of `branching.py` can then try each reading once,
with its chance, and so the same code that plays a round also gives its exact odds.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from .dice import Dice

Reading = TypeVar("Reading", bound=Hashable)
Faces = tuple[int, ...]


class Roller(ABC):
    """The only source of chance that a game may use."""

    @abstractmethod
    def roll(
        self, side: int, purpose: str, count: int, sides: int, read: Callable[[Faces], Reading] = sum
    ) -> Reading:
        """Roll some dice of one kind.

        Args:
            side: Who rolls. A person who uses real dice is asked for this side's rolls.
            purpose: One word for what the roll is for, such as "check".
            count: How many dice.
            sides: How many sides each has.
            read: Makes of the faces, which come in rising order, all that the game needs to know. The
                fewer different readings it has, the sooner the odds are worked out.

        Returns:
            The reading.
        """

    @abstractmethod
    def damage(self, side: int, purpose: str, dice: Dice) -> int:
        """Roll the damage that a side deals, which is at least 1. `side` and `purpose` are as for `roll`."""


class Roll(NamedTuple):
    """Dice that a game has asked for.

    Attributes:
        side: Who rolls.
        purpose: What the roll is for.
        nth: How many rolls that side has already made for that purpose in this round.
        dice: How many sides each die has.
        damage: The whole expression, if this is a roll of damage.
    """

    side: int
    purpose: str
    nth: int
    dice: tuple[int, ...]
    damage: Dice | None = None


class Rolled(NamedTuple):
    """A roll, with the faces that came up."""

    roll: Roll
    faces: Faces


# Gives the faces for a roll: from a random generator, a saved duel or a person.
FaceSource = Callable[[Roll], Sequence[int]]


def random_faces(rng: Random) -> FaceSource:
    """A source of faces that draws them from `rng`."""
    # Only `random()` is sure to give the same numbers in every version of Python.
    return lambda roll: [1 + int(rng.random() * sides) for sides in roll.dice]


def faces_in(rolls: Iterable[Rolled], side: int, purpose: str) -> Faces | None:
    """The faces of a side's first roll for a purpose, or None if it made no such roll."""
    return next((faces for roll, faces in rolls if (roll.side, roll.purpose) == (side, purpose)), None)


class RecordingRoller(Roller):
    """The roller of one round of real play. It keeps each roll in `rolls`, so that the round can be told.

    Args:
        source: Where the faces come from.
        earlier: The rolls that the round has had so far.
    """

    def __init__(self, source: FaceSource, earlier: Iterable[Rolled] = ()) -> None:
        self._source = source
        self.rolls = list(earlier)

    def roll(
        self, side: int, purpose: str, count: int, sides: int, read: Callable[[Faces], Reading] = sum
    ) -> Reading:
        faces = self._faces(side, purpose, (sides,) * count, None)
        return read(tuple(sorted(faces)))

    def damage(self, side: int, purpose: str, dice: Dice) -> int:
        return dice.read(self._faces(side, purpose, dice.sides, dice)).total

    def _faces(self, side: int, purpose: str, dice: tuple[int, ...], damage: Dice | None) -> Faces:
        if not dice:
            return ()
        nth = sum(roll.side == side and roll.purpose == purpose for roll, _ in self.rolls)
        roll = Roll(side, purpose, nth, dice, damage)
        faces = tuple(self._source(roll))
        self.rolls.append(Rolled(roll, faces))
        return faces
