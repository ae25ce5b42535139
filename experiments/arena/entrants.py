"""The agents that take part when none are named."""

from ...sheets.sources import named_files
from ...sheets.style_files import BUNDLED_STYLES


def bundled_agents() -> list[str]:
    """Every bundled agent, as `--agent` names it, with a noble of each style."""
    nobles = [f"noble:style={style}" for style in named_files(BUNDLED_STYLES) if style != "random"]
    return ["nash", "reader", "ppo", "ppo:model=rl", *nobles, "random"]
