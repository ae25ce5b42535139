"""A duel of an environment as text or as a picture."""

from .modes import RENDER_FPS, RENDER_MODES, read_render_mode, rendered

__all__ = ["RENDER_FPS", "RENDER_MODES", "read_render_mode", "rendered"]
