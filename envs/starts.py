"""The position that `reset` is asked to start from."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..agents.view import View
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..rules.odds import Ints
from ..sheets.positions import read_position
from .stepping.kernel import ANY_STAGE


class Start(NamedTuple):
    """Where some of a batch's duels begin.

    Attributes:
        places: Which of them.
        by_setup: [setup] A's life, B's life, the phase, and the stage or ANY_STAGE.
    """

    places: slice
    by_setup: Ints


def read_starts(given: Any, duels: Sequence[Duel], count: int) -> list[Start]:
    """Read the option `position`.

    Args:
        given: A position for every place, or a list with one for each. None is the usual start.
        duels: The duel of each setup.
        count: How many places the batch has.

    Raises:
        InputError: A position is wrong, or cannot arise in one of the duels.
    """
    if given is None:
        return []
    with located("position"):
        if not isinstance(given, list):
            return [Start(slice(None), _by_setup(given, duels))]
        if len(given) != count:
            raise InputError(f"the list has {len(given)}, for a batch of {count}. Give one for each duel.")
        return [
            Start(slice(place, place + 1), _by_setup(each, duels))
            for place, each in enumerate(given)
            if each is not None
        ]


def _by_setup(given: Any, duels: Sequence[Duel]) -> Ints:
    found = {}
    distinct = dict.fromkeys(duels)
    for duel in distinct:
        try:
            found[duel] = _located(given, duel)
        except InputError as error:
            # The terminal's flags mean nothing here.
            message = str(error).replace("(--at)", "(hp)").replace(" (--position)", "").replace("(--", "(")
            if len(distinct) > 1:
                message += f" It must suit every duel of the pool, such as {duel!r}."
            raise InputError(message) from None
    return np.array([found[duel] for duel in duels], dtype=np.int64)


def _located(given: Any, duel: Duel) -> tuple[int, int, int, int]:
    """Both lives, the phase and the stage. Dice that come before the choices are rolled, unless given."""
    if isinstance(given, Mapping):
        values = {fields.key_of(key): value for key, value in given.items()}
        position, is_rolled = _described(values, duel), duel.drawn not in values
    else:
        position, is_rolled = given.position if isinstance(given, View) else given, False
        if getattr(position, "_fields", None) != duel.start._fields:
            raise InputError(
                f"{shown(given)} is not a position of {duel.title}. Give a view, its position, or a dict "
                f"with any of {', '.join([*duel.meter.columns, *(each.name for each in duel.columns)])}."
            )
    life_a, life_b, phase = duel.locate_phase(position)
    return life_a, life_b, phase, ANY_STAGE if is_rolled else duel.locate(position)[2]


def _described(values: Mapping[str, Any], duel: Duel) -> Any:
    """The position with these values, in which the lives are a pair or have a column each."""
    meter, own = duel.meter, {column.name for column in duel.columns}
    pairs = {key: values[key] for key in ("hp", "score") if key in values and key not in own}
    lives = {key: values[key] for key in meter.columns if key in values}
    if pairs and lives:
        raise InputError(f"{next(iter(pairs))} and {next(iter(lives))} give the same thing. Leave out one.")
    columns = {key: value for key, value in values.items() if key not in pairs and key not in lives}
    position = read_position(duel, pairs.get("hp"), pairs.get("score"), columns)
    if not lives:
        return position

    numbers = dict(zip(meter.columns, meter.to_columns(meter.full), strict=True))
    at_last_life = meter.to_columns((meter.out_at[0] + 1, meter.out_at[1] + 1))
    for name, last in zip(meter.columns, at_last_life, strict=True):
        with located(name):
            numbers[name] = fields.whole(*sorted((last, numbers[name])))(lives.get(name, numbers[name]))
    return meter.put(position, meter.from_columns(list(numbers.values())))
