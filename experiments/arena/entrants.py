"""The agents that take part when none are named."""

from ...agents.networks.learned import has_bundled_network
from ...sheets.sources import named_files
from ...sheets.style_files import BUNDLED_STYLES


def bundled_agents(variant: str | None = None) -> list[str]:
    """Every bundled agent, as `--agent` names it, with a noble of each style.

    If they are wanted for one game, `variant`, the networks are left out unless it has them.
    """
    networks = ["ppo", "ppo:model=rl"] if variant is None or has_bundled_network(variant) else []
    nobles = [f"noble:style={style}" for style in named_files(BUNDLED_STYLES) if style != "random"]
    return ["nash", "reader", *networks, *nobles, "random"]
