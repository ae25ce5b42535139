"""`CardReader`: learns which of the three cards an opponent will play next."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...rules import fields
from ...rules.errors import InputError, located, shown
from .card_forecast import Forecast, load_kernels

FORMAT = 1
# A reader that has MOST_THROWS and sees another starts again from the latest KEPT_THROWS.
MOST_THROWS = 3000
KEPT_THROWS = 1000

_card = fields.whole(0, 2)


class CardReader:
    """A player of rock-paper-scissors that learns its opponent's habits.

    The cards are 0 strike, 1 grapple and 2 deflect, and each beats the next. A **throw** is one card from
    each side. What the reader does depends only on the throws that it remembers.
    """

    def __init__(self) -> None:
        load_kernels()
        self._throws = bytearray()  # each is 3 * mine + theirs
        self._forecast = Forecast()

    def mix(self) -> NDArray[np.float64]:
        """Its three chances for its own next card."""
        return self._forecast.mix()

    def predict(self) -> NDArray[np.float64]:
        """Its three chances for the opponent's next card."""
        return self._forecast.predict()

    def observe(self, mine: int, theirs: int) -> None:
        """Learn from one throw. `mine` need not have come from `mix`. A wrong card raises InputError."""
        throw = 3 * _read_card("mine", mine) + _read_card("theirs", theirs)
        self._throws.append(throw)
        if len(self._throws) > MOST_THROWS:
            self._replay(self._throws[-KEPT_THROWS:])
        else:
            self._forecast.learn(throw)

    def state(self) -> dict[str, Any]:
        """The remembered throws, oldest first and a digit a card, ready for JSON."""
        return {
            "format": FORMAT,
            "mine": "".join(str(throw // 3) for throw in self._throws),
            "theirs": "".join(str(throw % 3) for throw in self._throws),
        }

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> Self:
        """The reader that gave this `state`. Raises InputError if it is damaged, or from a later release."""
        with located("card reader's state"):
            throws = _read_state(state)
        reader = cls()
        reader._replay(throws if len(throws) <= MOST_THROWS else throws[-KEPT_THROWS:])
        return reader

    def _replay(self, throws: bytearray) -> None:
        self._throws, self._forecast = throws, Forecast()
        for throw in throws:
            self._forecast.learn(throw)


def _read_card(name: str, card: object) -> int:
    if type(card) is int and 0 <= card <= 2:
        return card
    try:
        return _card(card)
    except InputError:
        mend = "Give 0 for strike, 1 for grapple or 2 for deflect."
        raise InputError(f"{name}: {shown(card)} is not a card. {mend}") from None


def _read_state(state: object) -> bytearray:
    mend = "Give what state() returned, or start a new reader."
    if not isinstance(state, Mapping):
        raise InputError(f"{shown(state)} is not a table. {mend}")
    if "format" not in state:
        raise InputError(f"format: it is missing. {mend}")
    version = state["format"]
    if type(version) is not int or version < 1:
        raise InputError(f"format: {shown(version)} is not a format's number. {mend}")
    if version > FORMAT:
        raise InputError(f"format: {shown(version)} is from a later release. Upgrade touche.")
    for side in ("mine", "theirs"):
        if side not in state:
            raise InputError(f"{side}: it is missing. {mend}")
        cards = state[side]
        if not isinstance(cards, str):
            raise InputError(f"{side}: {shown(cards)} is not a text of the digits 0, 1 and 2. {mend}")
        if rest := cards.lstrip("012"):
            place = len(cards) - len(rest) + 1
            raise InputError(f"{side}: card {place:,} is {shown(rest[0])}, not 0, 1 or 2. {mend}")
    mine, theirs = state["mine"], state["theirs"]
    if len(mine) != len(theirs):
        raise InputError(f"mine has {len(mine):,} cards but theirs has {len(theirs):,}. {mend}")
    return bytearray(3 * int(own) + int(other) for own, other in zip(mine, theirs, strict=True))
