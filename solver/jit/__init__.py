"""How kernels are compiled. All that uses the internals of Numba or LLVM is here, and no game theory.

A **kernel** is a function that Numba compiles. Kernels import what they need from this package itself:

- the decorators `kernel`, `steady_kernel`, `inner` and `inlined`, from `compiled`;
- `lean` and `copy_into`, from `lean`, which make arrays cheap to pass and to index;
- the operations on blocks of numbers, from `lanes`, and their layout, from `blocks`.

`uncompiled` has a plain NumPy twin of each, and is the place to read what they mean. With
`NUMBA_DISABLE_JIT=1` the twins are used, and every kernel runs as Python with its indices checked.
`parts` compiles the functions that kernels call, `kernel_cache` keeps the machine code on disk, and `notice`
tells the user of a long compile.
"""

import os
from typing import TYPE_CHECKING, Any

from numba.core import config

from .blocks import LANES, aligned_zeros, padded
from .notice import is_compiling
from .steady import SteadyCaller

_CONFIG: Any = config

if TYPE_CHECKING or not _CONFIG.DISABLE_JIT:
    from .compiled import inlined, inner, kernel, steady_kernel
    from .lanes import difference, filled, lane_of, largest, load, maximum, store, summed, unit
    from .lean import copy_into, lean
else:
    from .uncompiled import (
        copy_into,
        difference,
        filled,
        inlined,
        inner,
        kernel,
        lane_of,
        largest,
        lean,
        load,
        maximum,
        steady_kernel,
        store,
        summed,
        unit,
    )

Records = Any
"""An array of records, whose fields are attributes in a kernel."""


def usable_cores() -> int:
    """How many cores this process may use. `NUMBA_NUM_THREADS` can lower the number."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(cores, _CONFIG.NUMBA_NUM_THREADS)


__all__ = [
    "LANES",
    "Records",
    "SteadyCaller",
    "aligned_zeros",
    "copy_into",
    "difference",
    "filled",
    "inlined",
    "inner",
    "is_compiling",
    "kernel",
    "lane_of",
    "largest",
    "lean",
    "load",
    "maximum",
    "padded",
    "steady_kernel",
    "store",
    "summed",
    "unit",
    "usable_cores",
]
