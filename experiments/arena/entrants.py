"""The agents that take part when none are named, and the names of those that are given as objects."""

from collections.abc import Iterable, Mapping

from ...agents.networks.learned import NETWORK_AGENTS, has_bundled_network
from ...agents.specs import AgentSource
from ...sheets.sources import named_files
from ...sheets.style_files import BUNDLED_STYLES


def bundled_agents(variant: str | None = None) -> list[str]:
    """Every bundled agent, as `--agent` names it, with a noble of each style.

    If they are wanted for one game, `variant`, the networks are left out unless it has them.
    """
    networks = [*NETWORK_AGENTS] if variant is None or has_bundled_network(variant) else []
    nobles = [f"noble:style={style}" for style in named_files(BUNDLED_STYLES) if style != "random"]
    return ["nash", "reader", *networks, *nobles, "random"]


def name_of(agent: AgentSource) -> str:
    """What a result calls an agent: its `name` if it has one, or else that of its function or class."""
    names = agent, getattr(agent, "name", None), getattr(agent, "__name__", None), type(agent).__name__
    return next(name for name in names if isinstance(name, str))


def with_names(agents: Iterable[AgentSource] | Mapping[str, AgentSource]) -> list[tuple[str, AgentSource]]:
    """Each agent after its name. Objects that share a name, as lambdas do, are numbered from the second."""
    if isinstance(agents, Mapping):
        return [(str(name), agent) for name, agent in agents.items()]  # pyright: ignore[reportReturnType]
    named: list[tuple[str, AgentSource]] = []
    for agent in agents:
        name, number = name_of(agent), 1
        while not isinstance(agent, str) and name in dict(named):
            number += 1
            name = f"{name_of(agent)} #{number}"
        named.append((name, agent))
    return named
