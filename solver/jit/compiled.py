"""The decorators that compile kernels with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from .kernel_cache import KernelCache
from .parts import register_part
from .steady import SteadyCaller

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    # Kernels allocate nothing, so they need no reference counts, which would cost more than their work.
    "_nrt": False,
    # Dividing by 0 gives infinity, and so needs no test.
    "error_model": "numpy",
    # Sums may be fused and reordered, which lets them be vectorised. An exact 0 still stays exact.
    "fastmath": {"contract", "reassoc", "nsz"},
    # No kernel is called from C, and the wrapper for that takes time to compile.
    "no_cfunc_wrapper": True,
}


def inner(function: Function) -> Function:
    """Let kernels call `function`, which is then compiled with them. Python still calls it uncompiled."""
    # Otherwise it would inherit `forceinline` from an inlined caller, which doubles the time to compile.
    register_part(function, _OPTIONS | {"forceinline": False})
    return function


def inlined(function: Function) -> Function:
    """Like `inner`, but the body is copied into each caller. This is for small functions in hot loops."""
    register_part(function, _OPTIONS | {"forceinline": True})
    return function


def kernel(function: Function) -> Function:
    """Compile `function` when Python first calls it, and keep the result on disk.

    It runs without the GIL. It may not make arrays, so its caller must hand it all the memory that it needs.
    """
    dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(function.__name__.strip("_"))
    return dispatcher


def steady_kernel(function: Function) -> Function:
    """Like `kernel`, for a function whose arguments always have the types of its first call.

    Nothing checks that they do. Working out the types at every call would cost more than a short row.
    """
    return cast(Function, SteadyCaller(kernel(function)))
