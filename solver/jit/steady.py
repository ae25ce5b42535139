"""Calling a kernel again and again with arguments of the same types, which are worked out only once."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numba


class SteadyCaller:
    """Calls `kernel`. Every call's arguments must have the types of the first's, and nothing checks that."""

    def __init__(self, kernel: Callable[..., Any]) -> None:
        self._kernel: Any = kernel
        # With NUMBA_DISABLE_JIT=1 a kernel is a plain function.
        self._compiled: Callable[..., Any] | None = None if hasattr(kernel, "compile") else kernel

    def __call__(self, *arguments: object) -> Any:
        compiled = self._compiled
        if compiled is None:
            compiled = self._compiled = self._kernel.compile(tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        # Machine code cannot be copied, so a copy looks its kernel up by name.
        return _caller_of, (self._kernel.__module__, self._kernel.__name__)


def _caller_of(module: str, name: str) -> SteadyCaller:
    return SteadyCaller(getattr(import_module(module), name))
