"""How a game asks for dice, and the roller that serves real play.

A game never sees bare faces. With each roll it gives a function that reads them, and gets back only the
reading: pass or fail, say, or so many successes. The roller of `odds/branching.py` can then try each reading
once, with its chance, and so the same code that plays a round also gives its exact odds.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import NamedTuple, TypeVar, cast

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

    def successes(self, side: int, purpose: str, count: int, sides: int, least: int) -> int:
        """Roll a pool of dice, and count those that show `least` or more. The rest is as for `roll`.

        A person who uses real dice may then give that number in place of the faces.
        """
        return self.roll(side, purpose, count, sides, _CountSuccesses(least))

    def bonus(self, side: int) -> int:
        """Use up the bonus or penalty that the game master has given a side. See `Game.stunt`.

        It is 0 if there is none, and always while the odds are worked out.
        """
        return 0


class _CountSuccesses(NamedTuple):
    """A reading that real play knows by its type, so that a roller in between need only pass `roll` on."""

    least: int

    def __call__(self, faces: Faces) -> int:
        return sum(face >= self.least for face in faces)


class Roll(NamedTuple):
    """Dice that a game has asked for.

    Attributes:
        side: Who rolls.
        purpose: What the roll is for.
        nth: How many rolls that side has already made for that purpose in this round.
        dice: How many sides each die has.
        damage: The whole expression, if this is a roll of damage.
        least_success: The least face that is a success, if only the number of successes matters.
    """

    side: int
    purpose: str
    nth: int
    dice: tuple[int, ...]
    damage: Dice | None = None
    least_success: int | None = None


class Rolled(NamedTuple):
    """A roll, with what came up.

    Attributes:
        roll: What was asked for.
        faces: What each die showed. It is empty if a person gave only the number of successes.
        successes: That number, in a roll that counts them.
    """

    roll: Roll
    faces: Faces
    successes: int | None = None


# Gives the faces for a roll: from a random generator, a saved duel or a person. For a roll that counts
# successes, it may give their number instead.
FaceSource = Callable[[Roll], Sequence[int] | int]


def random_faces(rng: Random) -> Callable[[Roll], list[int]]:
    """A source of faces that draws them from `rng`."""
    # Only `random()` is sure to give the same numbers in every version of Python.
    return lambda roll: [1 + int(rng.random() * sides) for sides in roll.dice]


def faces_in(rolls: Iterable[Rolled], side: int, purpose: str) -> Faces | None:
    """The faces of a side's first roll for a purpose, or None if it made no such roll."""
    return next((faces for roll, faces, _ in rolls if (roll.side, roll.purpose) == (side, purpose)), None)


class RecordingRoller(Roller):
    """The roller of one round of real play. It keeps each roll in `rolls`, so that the round can be told.

    Args:
        source: Where the faces come from.
        earlier: The rolls that the round has had so far.
        bonus: What the game master has given each side. `bonus_left` keeps what is not used yet.
    """

    def __init__(
        self, source: FaceSource, earlier: Iterable[Rolled] = (), bonus: Sequence[int] = (0, 0)
    ) -> None:
        self._source = source
        self.rolls = list(earlier)
        self.bonus_left = list(bonus)

    def bonus(self, side: int) -> int:
        amount, self.bonus_left[side] = self.bonus_left[side], 0
        return amount

    def roll(
        self, side: int, purpose: str, count: int, sides: int, read: Callable[[Faces], Reading] = sum
    ) -> Reading:
        if isinstance(read, _CountSuccesses):
            return cast(Reading, self._successes(side, purpose, (sides,) * count, read))
        faces = self._faces(side, purpose, (sides,) * count, None)
        return read(tuple(sorted(faces)))

    def damage(self, side: int, purpose: str, dice: Dice) -> int:
        return dice.read(self._faces(side, purpose, dice.sides, dice)).total

    def _successes(self, side: int, purpose: str, dice: tuple[int, ...], read: _CountSuccesses) -> int:
        if not dice:
            return 0
        roll = Roll(side, purpose, self._nth(side, purpose), dice, least_success=read.least)
        given = self._source(roll)
        faces = () if isinstance(given, int) else tuple(given)
        successes = given if isinstance(given, int) else read(faces)
        self.rolls.append(Rolled(roll, faces, successes))
        return successes

    def _nth(self, side: int, purpose: str) -> int:
        return sum(roll.side == side and roll.purpose == purpose for roll, _, _ in self.rolls)

    def _faces(self, side: int, purpose: str, dice: tuple[int, ...], damage: Dice | None) -> Faces:
        if not dice:
            return ()
        roll = Roll(side, purpose, self._nth(side, purpose), dice, damage)
        given = self._source(roll)
        assert not isinstance(given, int), "Only a roll that counts successes can be given as a number."
        faces = tuple(given)
        self.rolls.append(Rolled(roll, faces))
        return faces
