"""What a rival brings to a duel for its story. It is saved with the settings, so a replay tells the same."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..rules import fields
from ..rules.errors import InputError, located, shown

RESULTS = ("won", "lost", "drawn", "unfinished")
_COUNT = fields.whole(0, 10**9)


class Rivalry(NamedTuple):
    """A rival's earlier meetings with one player.

    Attributes:
        meetings: How many there were. Some may be unfinished, or have no result on record.
        won: How many the rival won.
        lost: How many it lost.
        drawn: How many were drawn.
        last: One of RESULTS for the latest, or "" if that is not known.
        noticed: The occasion of the player's plainest habit, such as "after a loss". It is "" for a habit of
            every round, and None if there is no habit.
        heard: A mark for each line of narration that has been used, the latest last.
        lately: How many of those marks are from the latest meeting.
    """

    meetings: int = 0
    won: int = 0
    lost: int = 0
    drawn: int = 0
    last: str = ""
    noticed: str | None = None
    heard: tuple[int, ...] = ()
    lately: int = 0

    def record(self) -> dict[str, Any]:
        """It as plain data for JSON."""
        return self._asdict() | {"heard": list(self.heard)}

    @classmethod
    def read(cls, record: object) -> "Rivalry":
        """The inverse of `record`. Raises InputError if it is damaged."""
        if not isinstance(record, Mapping):
            raise InputError(f"{shown(record)} is not a rival's record.")
        readers: dict[str, fields.Reader] = {
            **dict.fromkeys(("meetings", "won", "lost", "drawn", "lately"), _COUNT),
            "last": lambda value: value if value == "" else fields.one_of(*RESULTS)(value),
            "noticed": lambda value: value if value in ("", None) else fields.line_of_text(value),
            "heard": lambda value: tuple(map(fields.whole(0, 2**32), _list(value))),
        }
        given = {}
        for key, value in fields.table(record, readers).items():
            with located(key):
                given[key] = readers[key](value)
        return cls(**given)


def _list(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{shown(value)} is not a list.")
    return value
