"""Registering the environments with Gymnasium, whether it is imported before this package or after.

Importing Gymnasium here would slow every command, most of which never use it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def register_environments() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _AfterImport())


def _register(gymnasium: Any) -> None:
    for variant in ("flurry", "duelist"):
        if (name := f"touche/{variant.title()}-v0") not in gymnasium.registry:
            gymnasium.register(
                name,
                entry_point="touche.envs:DuelEnv",
                vector_entry_point="touche.envs:DuelVectorEnv",
                kwargs={"variant": variant},
            )


class _AfterImport:
    """Finds Gymnasium as the other finders would, and registers once it has loaded."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _AfterImport))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and spec.loader is not None:
            spec.loader = _ThenRegister(spec.loader)  # pyright: ignore[reportAttributeAccessIssue]
        return spec


class _ThenRegister:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._loader
        if module.__spec__:
            module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register(module)
