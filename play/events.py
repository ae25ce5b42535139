"""The events that a saved duel is made of. docs/files.md lists their keys.

An event is a dictionary that is ready for JSON, and is one of these:

- an **action** of a person: a choice, a guess, real dice, a ruling of the game master, or a `correct`,
  which takes back one side's last real dice and leaves the other's;
- a **draw** by the computer: a roll, or the NPC's plan. It is filed under its round and is never taken back,
  so that undoing cannot be used to draw again;
- an `undo`, which takes back the latest action that still stands;
- a `show`, which sets whether players see the odds and is no part of the duel itself;
- a `reveal`, by which the game master tells the player what one of the NPC's cues means. What has been told
  cannot be taken back, so an undo passes over it.
"""

from typing import Any

from ..rules import fields
from ..rules.errors import InputError

Event = dict[str, Any]

MAX_EVENTS = 50_000

# Each kind of event, with the keys that it has besides `kind`.
RULINGS = {"adjust": ("side", "hp"), "yield": ("side",), "spare": ("side",), "bonus": ("side", "amount")}
REAL_DICE = {"dice": ("side", "faces"), "successes": ("side", "count")}
ACTIONS = {
    "choice": ("side", "choice"),
    "guess": ("side", "move"),
    "correct": ("side",),
    **REAL_DICE,
    **RULINGS,
}
FROM_PEOPLE = {**ACTIONS, "undo": (), "show": ("on",), "reveal": ("habit",)}
DRAWS = {"plan": ("round", "guess", "yes", "no"), "roll": ("round", "side", "purpose", "nth", "faces")}

# A web page's request may add these. They are kept, so that a request which comes twice is recognised.
REQUEST_KEYS = ("turn", "text")


def event_from_person(given: Event) -> Event:
    """A copy of an event that a person hands in, with only the keys that belong to its kind.

    Raises:
        InputError: A key is missing, or the kind is unknown or is a draw, which nobody may hand in.
    """
    kind = fields.one_of(*FROM_PEOPLE)(given.get("kind"))
    keys = FROM_PEOPLE[kind]
    for key in keys:
        if key not in given:
            raise InputError(f"{kind}: {key} is missing. Give {' and '.join(keys)}.")
    return {"kind": kind} | {key: given[key] for key in (*keys, *REQUEST_KEYS) if key in given}
