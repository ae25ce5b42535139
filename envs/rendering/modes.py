"""The render modes that all the environments share."""

from typing import Any

from ...rules.errors import InputError, shown
from ..engine import Engine
from .text import describe

RENDER_MODES = ["ansi", "human", "rgb_array"]
RENDER_FPS = 1


def read_render_mode(mode: str | None) -> str | None:
    """Return `mode`, or raise InputError if it is neither None nor one of RENDER_MODES."""
    if mode is not None and mode not in RENDER_MODES:
        raise InputError(
            f'render_mode: {shown(mode)} is not known. Use "ansi", "human", "rgb_array" or None.'
        )
    return mode


def rendered(engine: Engine, mode: str | None, place: int = 0) -> Any:
    """Render the duel at `place` in the engine's batch.

    Returns text for "ansi" and a picture for "rgb_array". For "human" it prints the text and returns None.
    """
    if mode is None:
        return None
    text = describe(engine, place)
    if mode == "rgb_array":
        # Stable-Baselines3 asks for this mode by default, so the drawing libraries load only on first use.
        from .picture import draw_duel

        duel = engine.setup(place).duel
        lives = engine.lives(place) if duel.meter.fields else None
        return draw_duel(duel.names, lives, duel.life, text)
    if mode == "human":
        # Any console can show ASCII, whatever its encoding.
        print(text.encode("ascii", "replace").decode())
        return None
    return text
