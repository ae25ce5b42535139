"""How kernels are compiled. All that uses the internals of Numba or LLVM is here, and no game theory.

Kernels import what they need from this package itself:

- the decorators `kernel`, `steady_kernel`, `inner` and `inlined`, from `compiled`;
- `lean`, which makes arrays cheap to pass and to index;
- the operations on blocks of `LANES` numbers, from `lanes`.

`kernel_cache` keeps the machine code on disk.
"""

from typing import Any

from .compiled import inlined, inner, kernel, steady_kernel, usable_cores
from .lanes import (
    LANES,
    aligned_zeros,
    filled,
    lane_of,
    largest,
    load,
    maximum,
    padded,
    store,
    summed,
    unit,
)
from .lean import copy_into, lean

Records = Any
"""An array of records, whose fields are attributes in a kernel."""

__all__ = [
    "LANES",
    "Records",
    "aligned_zeros",
    "copy_into",
    "filled",
    "inlined",
    "inner",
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
