"""The numbers in a duel's events, checked against its rules. A wrong one raises InputError."""

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.position import Position
from ..rules.rolling import Roll
from .possibilities import has_dice

# The largest bonus or penalty that a side may have at once.
MAX_BONUS = 20


def read_guess(duel: Duel, given: object) -> int:
    """The number of a move that the guesser may name."""
    return fields.whole(0, len(duel.guesses) - 1)(given)


def read_choice(duel: Duel, given: object) -> int:
    """The number of one of the duel's choices, which need not be legal just now."""
    return fields.whole(0, len(duel.choices) - 1)(given)


def read_successes(roll: Roll, given: object) -> int:
    """How many of a roll's dice succeeded."""
    if roll.least_success is None:
        raise InputError("this roll does not count successes. Give the face of each die.")
    return fields.whole(0, len(roll.dice))(given)


def read_faces(roll: Roll, given: object) -> list[int]:
    """The face of each of a roll's dice."""
    faces = fields.items(given)
    if len(faces) != len(roll.dice):
        raise InputError(f"that is {len(faces)} of {len(roll.dice)} dice. Give the face of each.")
    return [fields.whole(1, sides)(face) for sides, face in zip(roll.dice, faces, strict=True)]


def read_bonus(duel: Duel, side: int, given: object, held: int) -> int:
    """A bonus or penalty for a side, to be added to the one that it has `held` until now."""
    if duel.stunt is None:
        lack = "does not say what a bonus is added to" if has_dice(duel) else "has no dice"
        raise InputError(f"{duel.title} {lack}, so no bonus can be given.")
    with located(f"{duel.names[side]}'s bonus"):
        amount = fields.whole(-MAX_BONUS, MAX_BONUS)(given)
        if amount == 0:
            raise InputError("0 changes nothing. Give a number such as +2 or -1.")
        if abs(total := held + amount) > MAX_BONUS:
            raise InputError(f"it would come to {total:+}, and the limit is {MAX_BONUS} either way.")
    return amount


def adjusted(duel: Duel, position: Position, side: int, count: object) -> Position:
    """The position with one side's hit points, or whatever the duel counts, set to `count`."""
    meter = duel.meter
    if not meter.is_adjustable:
        raise InputError(f"{meter.why_no_hit_points} Undo, or have a side yield.")
    counts = list(meter.read(position))
    with located(f"{duel.names[side]}'s {meter.unit}"):
        counts[side] = fields.whole(0, meter.full[side])(count)
    return meter.put(position, counts)
