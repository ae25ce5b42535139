"""The NPC of an imported duel, rebuilt so that it runs no code and opens no file that the log names.

The log holds every choice that the NPC has made, so a replay or a review needs no agent. Only the rounds to
come do, and there a bundled agent stands in for one that lived in a file.
"""

from collections.abc import Mapping
from typing import Any

from ..agents.networks.learned import MODELS, has_bundled_network
from ..agents.nobles.dial import read_skill
from ..agents.reading.notes import Notes
from ..agents.specs import read_agent
from ..rules import fields
from ..rules.errors import InputError, located, shown
from ..sheets.style_files import load_style, style_record

STAND_IN = "nash"
AGENTS_IN_FILES = ("python", "table", "model")
# The options that a log may give each agent. A new agent or option is refused until it is handled here.
BUNDLED_AGENTS = {
    "nash": (),
    "random": (),
    "noble": ("skill", "style", "reads", "risk", "memory"),
    "reader": ("risk", "memory"),
    "ppo": ("model", "path", "skill", "style", "prune"),
    "network": ("skill", "style", "prune"),
    "best-reply": ("to",),
    "dial": ("skill", "style", "of"),
}


# The options that are only a number or a word from a list, and so can name nothing outside the log.
_PLAIN_OPTIONS: Mapping[str, fields.Reader] = {
    "skill": read_skill,
    "reads": fields.truth,
    "risk": fields.chance,
    "prune": fields.chance,
    "model": fields.one_of(*MODELS),
}
# Each level of `best-reply:to=` takes 14 characters, so this also bounds their depth.
_LONGEST_AGENT = 200


def read_npc(value: object, variant: str) -> tuple[dict[str, Any] | None, list[str]]:
    """Read a log's `npc`.

    Args:
        value: What the log has there.
        variant: The name of the log's game.

    Returns:
        A record that is safe to store, or None for a duel of two people, and a sentence for each change.

    Raises:
        InputError: The agent or an option is unknown, or a value is wrong.
    """
    if value is None:
        return None, []
    given = fields.table(value, ("agent", "options", "notes"))
    with located("agent"):
        agent = fields.one_of(*BUNDLED_AGENTS, *AGENTS_IN_FILES)(given.get("agent"))
    if agent in AGENTS_IN_FILES:
        return _stand_in(f"a {agent}: agent")
    with located("options"):
        options = fields.table(given.get("options", {}), BUNDLED_AGENTS[agent])
        if agent == "best-reply" and not _is_self_contained(options.get("to")):
            return _stand_in(f"the best reply to {shown(options.get('to'))}")
        if agent == "ppo" and not has_bundled_network(variant):
            return _stand_in("a network in a folder")
        changes = _leave_out_files(agent, options)
        if agent == "dial":
            with located("of"):
                options["of"], changes = _read_dialled(options.get("of"), variant)
        _check_plain_options(options)
        if "style" in options:
            options["style"] = _read_style(options["style"])
    record: dict[str, Any] = {"agent": agent, "options": options}
    if "notes" in given:
        with located("notes"):
            record["notes"] = Notes.restore(given["notes"]).state()
    return record, changes


def _read_dialled(value: object, variant: str) -> tuple[dict[str, Any] | None, list[str]]:
    """As `read_npc`, for the agent on a dial."""
    if not isinstance(value, Mapping):
        raise InputError(f"{shown(value)} is not a JSON object. A log holds the agent's own record.")
    if str(value.get("agent")).strip().lower() == "dial":
        return _stand_in("a dial on a dial")
    return read_npc(value, variant)


def _stand_in(original: str) -> tuple[dict[str, Any], list[str]]:
    change = (
        f"the NPC was {original}, and no code or file that a log names is used. "
        f"Its choices so far are kept, and {STAND_IN} makes any more."
    )
    return {"agent": STAND_IN, "options": {}}, [change]


def _leave_out_files(agent: str, options: dict[str, Any]) -> list[str]:
    """Remove the options that are paths, and say what follows from that."""
    changes = []
    if "path" in options:
        del options["path"]
        changes.append(
            "the NPC's network was in a folder, and no file that a log names is used. "
            "Its choices so far are kept, and the bundled network makes any more."
        )
    if "memory" in options:
        del options["memory"]
        if agent == "noble":
            options["reads"] = True  # Giving a noble a memory is one way to make it read the player.
        changes.append("the NPC's memory file is neither read nor written. It keeps what it knew.")
    return changes


def _check_plain_options(options: Mapping[str, Any]) -> None:
    for key, read in _PLAIN_OPTIONS.items():
        if key in options:
            with located(key):
                read(options[key])


def _read_style(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"style: {shown(value)} is not a JSON object. A log never names a file.")
    return style_record(load_style(value))


def _is_self_contained(agent: object) -> bool:
    """Whether `NAME[:key=value,...]` is a bundled agent with plain options, at every level of `to`.

    A style here is only a name or a path, and not the log's own copy, so it does not pass.
    """
    if not isinstance(agent, str) or len(agent) > _LONGEST_AGENT:
        return False
    try:
        name, options = read_agent(agent)
        _check_plain_options(options)
    except InputError:
        return False
    if name == "best-reply":
        return _is_self_contained(options.get("to"))
    return name in BUNDLED_AGENTS and options.keys() <= _PLAIN_OPTIONS.keys()
