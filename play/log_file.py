"""One duel as a JSON file: writing its log, and reading a log that may be a stranger's.

Whatever is in the database is trusted, so this is the only door for other people's duels. Nothing is copied
through it unread: the set-up and each event are rebuilt from the keys that are known here.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ..rules import fields
from ..rules.errors import InputError, located, shown
from ..rules.position import SIDES, read_side
from ..sheets.records import duel_record, read_duel_record
from ..sheets.storage.files import read_text, written_whole
from .events import ACTIONS, DRAWS, FROM_PEOPLE, MAX_EVENTS, REQUEST_KEYS, Event
from .imported_npc import read_npc
from .playthrough import Playthrough
from .rivalry import Rivalry
from .store import Stored

# Format 2 only adds kinds of event and optional settings, so a log of format 1 is read as it is.
FORMAT = 2
MAX_BYTES = 32 * 2**20
# The last action that a duel accepts may bring a round's draws with it.
_MOST_EVENTS = MAX_EVENTS + 100
# Windows cannot give the local time of a moment outside these years.
_YEARS = range(1971, 3000)
_ADVICE = "Give a .json that touche duels export wrote."
_COUNT = fields.whole(0, 10**6)
_SETUP_KEYS = ("variant", "a", "b", "rules", "seed", "typed", "npc", "rival")


class Log(NamedTuple):
    """An exported duel, checked and safe to store. `changes` has a sentence for each thing left behind."""

    started: datetime
    setup: dict[str, Any]
    playthrough: Playthrough
    changes: list[str]


def write_log(stored: Stored, path: Path) -> None:
    """Write a saved duel to `path`. Raises InputError if the file cannot be written."""
    with written_whole(path) as file:
        json.dump({"format": FORMAT, **stored._asdict()}, file, indent=1)


def read_log(path: Path) -> Log:
    """Read the exported duel at `path`, and play its events through. This builds no agent.

    Raises InputError, with the place, if the file is no such log or its events break the duel's rules.
    """
    if path.suffix.lower() == ".sqlite":
        raise InputError(
            f"{path}: it is a whole database, not one duel. To restore a backup, see: touche duels backup -h"
        )
    text = read_text(path, limit=MAX_BYTES, what="exported duel")
    with located(str(path)):
        log = _object(_parse(text), ("format", "started", "setup", "events"), optional=("number",))
        with located("started"):
            started = _read_time(log["started"])
        with located("setup"):
            setup, changes = _read_setup(log["setup"])
        with located("events"):
            playthrough = _play_through(setup, _read_events(log["events"]))
    return Log(started, setup, playthrough, changes)


def _parse(text: str) -> object:
    """Parse a log, and check its format first, since a newer one may have keys that are unknown here."""
    try:
        log = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: it is not whole JSON ({error.msg}). {_ADVICE}") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError(f"its JSON is too deep or has a huge number. {_ADVICE}") from None
    if not isinstance(log, dict) or "format" not in log:
        raise InputError(f"it is not an exported duel. {_ADVICE}")
    with located("format"):
        version = fields.whole(1, 10**9)(log["format"])
        if version > FORMAT:
            raise InputError(f"{version} is newer than this touche reads ({FORMAT}). Upgrade touche.")
    if "setup" not in log:
        raise InputError(f"it is not an exported duel. {_ADVICE}")
    return log


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"{shown(key)} is given twice in one object. Remove one.")
        table[key] = value
    return table


def _object(value: object, needed: Sequence[str], optional: Sequence[str] = ()) -> dict[str, Any]:
    """A JSON object that has every `needed` key, and no others but `optional` ones."""
    if not isinstance(value, Mapping):
        raise InputError(f"{shown(value)} is not a JSON object. {_ADVICE}")
    table = fields.table(value, [*needed, *optional])
    for key in needed:
        if key not in table:
            raise InputError(f"{key}: it is missing. {_ADVICE}")
    return table


def _read_time(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(fields.line_of_text(value))
    except ValueError:
        moment = None
    if moment is None or moment.year not in _YEARS:
        raise InputError(f"{shown(value)} is not a duel's time. Write it as 2030-01-31T19:30:00+00:00.")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _read_setup(value: object) -> tuple[dict[str, Any], list[str]]:
    given = _object(value, _SETUP_KEYS, optional=("fingerprint", *_OPTIONAL_SETTINGS))
    for key in ("a", "b", "rules"):
        if not isinstance(given[key], Mapping):
            raise InputError(f"{key}: {shown(given[key])} is not a JSON object. A log never names a file.")
    setup = duel_record(read_duel_record(given))
    if type(given["seed"]) is not int:
        raise InputError(f"seed: {shown(given['seed'])} is not a whole number. {_ADVICE}")
    with located("typed"):
        typed = [_read_side(side) for side in fields.items(given["typed"])]
    with located("npc"):
        npc, changes = read_npc(given["npc"], setup["variant"])
    with located("rival"):
        if fields.truth(given["rival"]):
            changes.append("the NPC was a rival. It keeps what it knew, but your own rivals learn nothing.")
    setup |= {"seed": given["seed"], "typed": typed, "npc": npc, "rival": False}
    for key, read in _OPTIONAL_SETTINGS.items():
        if key in given:
            with located(key):
                setup[key] = read(given[key])
    return setup, changes


def _read_side(value: object) -> str:
    return SIDES[read_side(value)]


def _read_faces(value: object) -> list[int]:
    return [_COUNT(face) for face in fields.items(value)]


def _read_request_text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{shown(value)} is not text. {_ADVICE}")
    return fields.valid_unicode(value)


def _read_two_names(value: object) -> list[str]:
    names = [_read_request_text(name) for name in fields.items(value)]
    if len(names) != len(SIDES):
        raise InputError(f"it needs a name for each side. {_ADVICE}")
    return names


# The settings that a duel need not have, each with its reader.
_OPTIONAL_SETTINGS: Mapping[str, fields.Reader] = {
    "stakes": fields.line_of_text,
    "called": _read_two_names,
    "rivalry": lambda value: Rivalry.read(value).record(),
}

# These readers check a value's type. Playing the events through checks its range.
_EVENT_READERS: Mapping[str, fields.Reader] = {
    **dict.fromkeys(("round", "nth", "yes", "no", "choice", "move", "hp", "count", "habit"), _COUNT),
    "side": _read_side,
    "amount": fields.whole(-(10**6), 10**6),
    "purpose": fields.line_of_text,
    "faces": _read_faces,
    "guess": fields.optional(_COUNT),
    "on": fields.truth,
    "turn": _read_request_text,
    "text": _read_request_text,
}
_EVENT_KEYS = DRAWS | FROM_PEOPLE


def _read_events(value: object) -> list[Event]:
    if not isinstance(value, list):
        raise InputError(f"{shown(value)} is not a list. {_ADVICE}")
    if len(value) > _MOST_EVENTS:
        raise InputError(f"there are {len(value):,}, and a duel has at most {MAX_EVENTS:,}.")
    events = []
    for number, event in enumerate(value, 1):
        with located(f"event {number}"):
            events.append(_read_event(event))
    return events


def _read_event(value: object) -> Event:
    given = _object(value, ["kind"], optional=list(_EVENT_READERS))
    with located("kind"):
        kind = fields.one_of(*_EVENT_KEYS)(given.pop("kind"))
    event: Event = {"kind": kind}
    from_a_request = REQUEST_KEYS if kind in ACTIONS else ()
    for key, entry in _object(given, _EVENT_KEYS[kind], optional=from_a_request).items():
        with located(key):
            event[key] = _EVENT_READERS[key](entry)
    return event


def _play_through(setup: dict[str, Any], events: list[Event]) -> Playthrough:
    typed = [read_side(side) for side in setup["typed"]]
    planner = _never_plan if setup["npc"] else None
    try:
        return Playthrough(read_duel_record(setup), setup["seed"], typed, planner, events, drawing=False)
    except ValueError as error:
        raise InputError(f"they do not fit this duel ({str(error).rstrip('.')}). {_ADVICE}") from None


def _never_plan(*_: object) -> NoReturn:
    raise AssertionError("A duel that is only being read takes the NPC's plans from its events.")
