"""Agents by name: `NAME[:key=value,...]`."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..rules.position import SIDES, read_side
from ..solver.progress import Progress
from .basic import Nash, Random
from .grading.best_reply import BestReply
from .networks.learned import NETWORK_KEYS, PPO_KEYS, seat_network
from .networks.network import MODEL_FILE
from .networks.user_models import model_folder
from .nobles.dial import DEFAULT_SKILL
from .nobles.dialled import DIAL_KEYS, make_dialled
from .nobles.noble import NOBLE_KEYS, READER_KEYS, make_noble, make_reader
from .player import Player
from .policy_table import Table
from .user import Agent, from_module, from_object

# A name such as "nash", an agent from `make_agent`, or a user's class, instance or function.
AgentSource = str | Player | Agent | Callable[..., Any]


class _Request(NamedTuple):
    """All that the maker of an agent is given."""

    options: Mapping[str, str]
    duel: Duel
    side: int
    progress: Progress | None

    def needed(self, key: str, example: str) -> str:
        if not self.options.get(key):
            raise InputError(f"{key}: it is missing. Write {example}.")
        return self.options[key]


def _table(request: _Request) -> Player:
    path = os.path.expanduser(request.needed("path", "table:path=FILE.csv"))  # noqa: PTH111
    return Table(Path(path), request.duel, request.side)


def _best_reply(request: _Request) -> Player:
    spec = request.needed("to", "best-reply:to=AGENT")
    target = make_agent(spec, request.duel, 1 - request.side, progress=request.progress)
    if not target.gradable:
        raise InputError(f"to: {target.name} has too large a memory for a best reply. Name another agent.")
    return BestReply(target, request.progress)


def _model(request: _Request) -> Player:
    folder = model_folder(request.needed("name", "model:name=NAME"))
    options = {key: value for key, value in request.options.items() if key != "name"}
    make_network, _ = _KINDS["ppo"]
    player = make_network(request._replace(options={"path": str(folder), **options}))
    player.name = player.name.replace(f"ppo:path={folder}", f"model:name={fields.valid_unicode(folder.name)}")
    return player


def _dial(request: _Request) -> Player:
    inner: Any = request.needed("of", "dial:skill=40,of=AGENT")
    # A saved duel holds the other agent's own record, in place of its name.
    name, options = read_agent(inner) if isinstance(inner, str) else (inner["agent"], inner["options"])
    player = build_agent(name, options, request.duel, request.side, request.progress)
    return make_dialled(player, request.options, request.progress)


# For each agent's name, its maker and the keys of its options.
_KINDS: Mapping[str, tuple[Callable[[_Request], Player], tuple[str, ...]]] = {
    "nash": (lambda request: Nash(request.duel, request.side, request.progress), ()),
    "random": (lambda request: Random(request.duel, request.side), ()),
    "noble": (lambda request: make_noble(*request), NOBLE_KEYS),
    "reader": (lambda request: make_reader(*request), READER_KEYS),
    "ppo": (lambda request: seat_network("ppo", *request), PPO_KEYS),
    "network": (lambda request: seat_network("network", *request), NETWORK_KEYS),
    "table": (_table, ("path",)),
    "best-reply": (_best_reply, ("to",)),
    "model": (_model, ("name", "skill", "style", "prune")),
    "dial": (_dial, DIAL_KEYS),
}


def default_skill(name: str) -> int | None:
    """The skill of an agent of this name that is given none, or None if it has no skill and no style."""
    if name not in _KINDS or "skill" not in _KINDS[name][1]:
        return None
    return DEFAULT_SKILL if name in ("noble", "dial") else 100


def make_agent(
    agent: AgentSource,
    duel: Duel,
    seat: str | int = "b",
    *,
    skill: int | str | None = None,
    style: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Player:
    """Seat an agent on one side of a duel.

    Args:
        agent: A name with any options, such as "noble:skill=40", or a user's class, instance or function. An
            agent that is already seated there is given back as it is. The names are "nash", "random",
            "noble", "reader", "ppo", "network", "model:name=NAME", "table:path=FILE.csv",
            "best-reply:to=AGENT", "dial:skill=N,of=AGENT" and "python:module.Class". The last is looked for
            in the working folder first, and all of its options go to the class as keywords, with text for
            values, even `skill` and `style`.
        duel: What it is to play, from `load_duel`.
        seat: "a" or "b".
        skill: Puts it on the dial, from the style's floor at 0 to its own at 100. The agent must be one that
            can be graded exactly, and its memory and the style's may reach 64 states together.
        style: The name or the file of the style on that dial. With neither, the agent plays as it is.
        progress: Is told how far any solving has come.

    Returns:
        The agent in its seat, which can be asked for its mixes or write its policy file.

    Raises:
        InputError: The name, an option or the seat is wrong. It is an AgentError if a user's agent fails.
    """
    with located("seat"):
        side = read_side(seat)
    dial = {key: str(value) for key, value in (("skill", skill), ("style", style)) if value is not None}
    if dial and isinstance(agent, str):
        agent = with_options(agent, **dial)
    elif dial:
        return make_dialled(make_agent(agent, duel, side), dial, progress)
    if isinstance(agent, Player):
        if (agent.duel, agent.side) != (duel, side):
            raise InputError(
                f"agent {agent.name}: it was made for seat {SIDES[agent.side]} of "
                f"{'this' if agent.duel == duel else 'another'} duel. Make one for this duel and seat."
            )
        return agent
    if not isinstance(agent, str):
        return from_object(agent, duel, side)
    return build_agent(*read_agent(agent), duel, side, progress)


def read_agent(agent: str) -> tuple[str, dict[str, str]]:
    """Split `NAME:key=value,...` into the name and the options. For `python`, the class has the key "".

    Raises:
        InputError: There is no such agent, or it has no such option.
    """
    name, _, rest = agent.strip().partition(":")
    with located("agent"):
        if name.lower() not in (*_KINDS, "python") and (meant := _agent_in_file(agent.strip())):
            raise InputError(f"{shown(agent)} names a file. Write {meant}")
        name = fields.one_of(*_KINDS, "python")(name.replace("_", "-"))
    if name == "python":
        target, _, rest = rest.partition(",")
        with located(f"agent {shown(agent)}"):
            return name, _options(rest, None) | {"": target.strip()}
    with located(f"agent {name}"):
        return name, _options(rest, _KINDS[name][1])


def _agent_in_file(path: str) -> str | None:
    """How to name the agent in a file, for a user who gave the file's name alone."""
    file = PureWindowsPath(path)  # it knows both separators
    return {
        ".py": f"python:{file.stem}.Class, with the name of your class, in the file's folder.",
        ".csv": f"table:path={path}",
        ".json": f"ppo:path={path}" if file.name == MODEL_FILE else None,
    }.get(file.suffix.lower())


def build_agent(
    name: str, options: Mapping[str, Any], duel: Duel, side: int, progress: Progress | None
) -> Player:
    """Seat the agent whose name and options `read_agent` gave. Raises InputError if a value is wrong."""
    if name == "python":
        return from_module(options[""], {key: value for key, value in options.items() if key}, duel, side)
    with located(f"agent {name}"):
        return _KINDS[fields.one_of(*_KINDS)(name)][0](_Request(options, duel, side, progress))


def with_options(agent: str, *, skill: str | None = None, style: str | None = None) -> str:
    """An agent's name with a skill and a style, from flags of those names. One that is None is left out.

    An agent that has no such options of its own is put on the dial, so a user's class never gets them.
    """
    given = [f"{key}={value}" for key, value in (("skill", skill), ("style", style)) if value is not None]
    if not given:
        return agent
    name, _, rest = agent.strip().partition(":")
    if default_skill(name.lower()) is None:
        return f"dial:{','.join(given)},of={agent.strip()}"
    parts = [*given, rest] if name.lower() == "dial" else [rest, *given]
    return f"{name}:{','.join(filter(None, parts))}"


def _options(text: str, keys: tuple[str, ...] | None) -> dict[str, str]:
    """A path may have commas in it, and another agent its own options, so not every comma divides."""
    if not text.strip():
        return {}
    if keys == ():
        raise InputError(f"it takes no options. Remove {shown(text)}.")
    if keys == DIAL_KEYS and (last := re.search(r"(?:^|,)\s*of\s*=", text)):
        return _options(text[: last.start()], keys) | {"of": text[last.end() :].strip()}
    parts = [text] if keys == ("to",) else re.split(r",(?=\s*[\w-]+\s*=)", text.rstrip(", "))
    options: dict[str, str] = {}
    for part in parts:
        key, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals:
            raise InputError(
                f"{shown(part)} has no key. Write it as {(keys or ('key',))[0]}={part.strip()[:60]}"
            )
        if key in options:
            raise InputError(f"{key}: it is given twice. Remove one.")
        options[key] = value.strip("\"'") if keys != ("to",) else value
    return options if keys is None else fields.table(options, keys)
