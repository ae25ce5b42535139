"""The roster, as the page lists it."""

import threading
from typing import Any

from pydantic import BaseModel

from ...sheets.records import sheet_record
from ...sheets.user_roster import list_roster
from .wording import without_terminal

# Held from looking at the roster until it has been changed, so that two requests never pick one file.
ROSTER_LOCK = threading.Lock()


class RosterListing(BaseModel):
    """One name in the roster. It has a `sheet`, or else the `problem` with its file."""

    name: str
    sheet: dict[str, Any] | None
    problem: str
    is_bundled: bool


def roster_listing() -> list[RosterListing]:
    """Every entry of the roster, the user's own first."""
    return [
        RosterListing(
            name=each.name,
            sheet=each.sheet and sheet_record(each.sheet),
            problem=without_terminal(each.problem),
            is_bundled=each.bundled,
        )
        for each in list_roster()
    ]
