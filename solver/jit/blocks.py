"""The size of a block, and arrays that are laid out in whole blocks.

A **block** is LANES neighbouring numbers of an array, which a kernel handles as one value.
"""

import math

import numpy as np

from ...rules.odds import Floats

LANES = 12

_CACHE_LINE = 64
_NUMBER = np.dtype(np.float64).itemsize


def padded(width: int) -> int:
    """`width` rounded up to whole blocks."""
    return (width + LANES - 1) // LANES * LANES


def aligned_zeros(*shape: int) -> Floats:
    """Zeros of this shape that start on a line of the processor's cache, so that no vector straddles two."""
    size = math.prod(shape)
    spacious = np.zeros(size + _CACHE_LINE // _NUMBER)
    skipped = -spacious.ctypes.data % _CACHE_LINE // _NUMBER
    return spacious[skipped : skipped + size].reshape(shape)
