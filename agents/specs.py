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
from ..solver.equilibrium import Progress
from .basic import Nash, Random
from .grading.best_reply import BestReply
from .networks.learned import PPO_KEYS, make_ppo
from .networks.network import MODEL_FILE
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


# For each agent's name, its maker and the keys of its options.
_KINDS: Mapping[str, tuple[Callable[[_Request], Player], tuple[str, ...]]] = {
    "nash": (lambda request: Nash(request.duel, request.side, request.progress), ()),
    "random": (lambda request: Random(request.duel, request.side), ()),
    "noble": (lambda request: make_noble(*request), NOBLE_KEYS),
    "reader": (lambda request: make_reader(*request), READER_KEYS),
    "ppo": (lambda request: make_ppo(*request), PPO_KEYS),
    "table": (_table, ("path",)),
    "best-reply": (_best_reply, ("to",)),
}


def make_agent(
    agent: AgentSource, duel: Duel, seat: str | int = "b", *, progress: Progress | None = None
) -> Player:
    """Seat an agent on one side of a duel.

    Args:
        agent: A name with any options, such as "noble:skill=40", or a user's class, instance or function. An
            agent that is already seated there is given back as it is.
        duel: What it is to play, from `load_duel`.
        seat: "a" or "b".
        progress: Is told how far any solving has come.

    Raises:
        InputError: The name, an option or the seat is wrong. It is an AgentError if a user's agent fails.
    """
    with located("seat"):
        side = read_side(seat)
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


def with_options(agent: str, **options: str | None) -> str:
    """An agent's name with more options, from flags of the same names. Those that are None are left out.

    Raises:
        InputError: The agent has no such option.
    """
    name, _, rest = agent.strip().partition(":")
    given = {key: value for key, value in options.items() if value is not None}
    for key in given:
        takers = [kind for kind, (_, keys) in _KINDS.items() if key in keys]
        if name.lower() not in takers:
            raise InputError(f"--{key}: {shown(agent)} has no {key}. Use --npc {' or '.join(takers)}.")
    parts = filter(None, [rest, *(f"{key}={value}" for key, value in given.items())])
    return f"{name}:{','.join(parts)}" if given else agent


def _options(text: str, keys: tuple[str, ...] | None) -> dict[str, str]:
    """A path may have commas in it, and another agent its own options, so not every comma divides."""
    if not text.strip():
        return {}
    if keys == ():
        raise InputError(f"it takes no options. Remove {shown(text)}.")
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
