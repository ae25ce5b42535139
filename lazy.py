"""Public names that are imported when first used, so that `touche --help` loads neither NumPy nor Numba."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_names(
    package: str, homes: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Make a package import each of its public names only when that name is first asked for.

    Args:
        package: The package's `__name__`.
        homes: For each public name, the module that defines it, relative to the package.

    Returns:
        The package's `__getattr__` and `__dir__`.
    """

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(import_module(homes[name], package), name)
        # From now on Python finds the name in the package, without calling this function.
        setattr(sys.modules[package], name, value)
        return value

    def names() -> list[str]:
        return sorted({*vars(sys.modules[package]), *homes})

    return find, names
