"""What was read of a character, whole or not, for a form to show."""

from typing import Any, NamedTuple

from ...rules.duel import Duel
from ...rules.errors import InputError
from .characters import Draft


class Reading(NamedTuple):
    """A character as far as a text gives it, for one game. No sentence in it names a flag or a command.

    Attributes:
        name: The character's name.
        values: The game's keys that were found or assumed, as plain data that `make_sheet` takes.
        assumed: By key, the sentences that say what was assumed. "name" is a key too, and "text" stands for
            the text as a whole.
        missing: For each of the game's keys that must still be typed in, why it could not be read.
        unused: The parts of the text that look like statistics, and were not used.
        refusal: Why nothing can be taken from it, as with another system's export. Otherwise it is empty.
        others: The values that it gives for keys that are not this game's, as plain data.
    """

    name: str
    values: dict[str, Any]
    assumed: dict[str, str]
    missing: dict[str, str]
    unused: tuple[str, ...]
    refusal: str
    others: dict[str, Any]


def reading_of(draft: Draft, game: type[Duel]) -> Reading:
    """What a draft has for a game."""
    name = str(draft.values["name"])
    if refusal := draft.problems.get("text") or draft.problems.get("actor"):
        return Reading(name, {}, {}, {}, (), refusal, {})
    values, missing, assumed = {}, {}, {}
    for key, declared in game.Stats.declared.items():
        if draft.values.get(key) is not None:
            try:
                values[key] = declared.record(declared.read(draft.values[key]))
            except InputError as error:
                missing[key] = str(error)
        elif declared.is_required:
            missing[key] = draft.problems.get(key, "none is given").split(", and ")[0] + "."
    for key, note in draft.notes:
        if key in (*values, "name", "text"):
            assumed[key] = f"{assumed.get(key, '')} {note}".strip()
    return Reading(name, values, assumed, missing, tuple(draft.unused), "", {})
