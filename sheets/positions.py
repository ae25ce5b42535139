"""A position as users describe it."""

from collections.abc import Mapping
from typing import Any

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.position import Position
from ..rules.text import listed


def read_position(
    duel: Duel, hp: object = None, score: object = None, columns: Mapping[str, Any] | None = None
) -> Position:
    """A position in which a round begins. What is not given is as at the start.

    Args:
        duel: Whose position it is.
        hp: Both sides' hit points, or whatever else the duel counts in their place.
        score: The rounds that each side has won, in a duel that is a race to so many.
        columns: Values for the game's own columns. A pair of columns such as `spent_a` and `spent_b` may be
            given together, as `spent`.

    Raises:
        InputError: The game has no such column, a value is wrong, or the position cannot arise.
    """
    known = {column.name: column for column in duel.columns}
    values = {}
    for typed, value in (columns or {}).items():
        name = fields.key_of(typed)
        with located(name):
            if name in known:
                values[name] = known[name].read(value)
            elif f"{name}_a" in known and f"{name}_b" in known:
                values[f"{name}_a"], values[f"{name}_b"] = fields.pair(known[f"{name}_a"].read)(value)
            else:
                has = listed([*duel.meter.columns, *known])
                raise InputError(f"a position of {duel.title} has no such thing. It has {has}.")
    position = duel.meter.put(duel.start._replace(**values), duel.meter.asked(hp, score))
    duel.locate_phase(position)
    return position
