"""Registering the environments with Gymnasium, whether it is imported before this package or after.

Gymnasium and the games both import NumPy, which would slow every command. So if Gymnasium is not loaded
yet, an import hook waits for it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# The ID for a designer's game, which is given as the keyword `variant`.
ANY_GAME = "touche/Game-v0"


def environment_id(variant: str) -> str:
    """The ID by which Gymnasium knows a game, such as "touche/Joust-v0"."""
    return f"touche/{variant.title()}-v0"


def register_environments() -> None:
    """Give each registered game its ID: now if Gymnasium is loaded, or else as soon as it is.

    Call it again after registering another game.
    """
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    elif not any(isinstance(finder, _GymnasiumFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _GymnasiumFinder())


def _register(gymnasium: Any) -> None:
    from .games import all_games

    keywords = {environment_id(variant): {"variant": variant} for variant in all_games()}
    for name, given in (keywords | {ANY_GAME: {}}).items():
        if name not in gymnasium.registry:
            gymnasium.register(
                name,
                entry_point="touche.envs:DuelEnv",
                vector_entry_point="touche.envs:DuelVectorEnv",
                kwargs=given,
            )


class _GymnasiumFinder:
    """Finds Gymnasium as the other finders would, and wraps its loader."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _GymnasiumFinder))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and spec.loader is not None:
            spec.loader = _RegisteringLoader(spec.loader)  # pyright: ignore[reportAttributeAccessIssue]
        return spec


class _RegisteringLoader:
    """Loads Gymnasium with its own loader, and then registers the environments."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        # Gymnasium gets its own loader back, so that no trace of this wrapper is left.
        module.__loader__ = self._loader
        if module.__spec__:
            module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register(module)
