"""How the kernels are compiled with Numba."""

import logging
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import config, event
from numba.extending import register_jitable

from .kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts, which would cost more than their work.
# Sums may be reordered, which lets them be vectorised and keeps an exact zero exact.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}
_OPTIONS |= {"no_cfunc_wrapper": True}


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """The same for a small function in a hot loop, where passing the arrays would cost more than the work."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compile, when first needed, a function that Python calls. It runs without the GIL."""
    dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(function.__name__.strip("_"))
    return dispatcher


def steady_kernel(function: Function) -> Function:
    """A kernel that is always given the same types. Working them out anew would outweigh a short row."""
    dispatcher: Any = kernel(function)
    compiled: list[Callable[..., Any]] = []

    def call(*args: object) -> Any:
        if not compiled:
            compiled.append(dispatcher.compile(tuple(map(numba.typeof, args))))
        return compiled[0](*args)

    return cast(Function, call)


class _CompileNotice(event.Listener):
    given = False

    def on_start(self, event: Any) -> None:
        if not self.given and event.data["dispatcher"].py_func.__module__.startswith("touche."):
            self.given = True
            logging.getLogger(__name__).warning("Compiling the solver. This happens once; please wait.")

    def on_end(self, event: Any) -> None:
        pass


def usable_cores() -> int:
    """`NUMBA_NUM_THREADS` can lower it."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(cores, config.NUMBA_NUM_THREADS)  # pyright: ignore[reportAttributeAccessIssue]


event.register("numba:compile", _CompileNotice())
