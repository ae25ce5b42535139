"""The fields of a Foundry VTT document, any of which may be absent or of the wrong type."""

from typing import Any

from ...rules import fields
from ...rules.errors import located
from .characters import Draft
from .tidy import plain, tidy


def at(data: Any, path: str) -> Any:
    """The field at a path such as "hitPoints.max", or None if it is absent or blank."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return None if isinstance(data, str) and not data.strip() else data


def root_of(document: Any) -> Any:
    """The game system's part of an actor or item, which older versions of Foundry call `data`."""
    return at(document, "system") or at(document, "data")


def number_at(root: Any, path: str, low: int, high: int) -> int | None:
    """The whole number at a path, if there is one. Raises InputError for anything else."""
    with located(path):
        return fields.optional(fields.whole(low, high))(at(root, path))


def words(value: Any) -> str:
    """A field as the readers of stat blocks want their text."""
    return plain(tidy(str(value)[:200])) if isinstance(value, str | int | float) else ""


def items_of(actor: Any) -> list[Any]:
    """What an actor carries."""
    items = at(actor, "items")
    return items if isinstance(items, list) else []


def take_hp(now: int, most: int, field: str, draft: Draft) -> None:
    """Put in the draft the current hit points, or else the maximum. `field` is where they should be."""
    if now > 0:
        draft.take("hp", now)
        if most > 0 and most != now:
            draft.note("hp", f"took the current {now}, not the maximum of {most}.")
    elif most > 0:
        draft.take("hp", most, f"took the maximum of {most}, as there are no current hit points.")
    else:
        draft.lacks("hp", f"{field} is empty")
