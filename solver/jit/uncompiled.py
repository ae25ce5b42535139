"""A plain NumPy twin of each piece of `compiled`, `lean` and `lanes`, for debugging kernels.

`NUMBA_DISABLE_JIT=1` selects these. A kernel then runs as Python, so a debugger and `print` work in it, and
an index out of bounds raises IndexError where the compiled code would touch other memory.

Three things must be as in compiled code, or the results differ:

- Whole numbers are widened when they are read. NumPy would keep a 16-bit number to 16 bits through a shift.
- A block is a value. Loading one copies it, and `+=` makes a new one. Two sums that start from the same
  block would otherwise add to each other.
- Dividing by 0 and overflowing raise nothing.

The last digits of a result may still differ, because compiled code fuses multiplications with additions and
reorders sums.
"""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

import numpy as np

from ...rules.odds import Floats
from .blocks import LANES


def inner(function: Callable[..., Any]) -> Callable[..., Any]:
    """The twin of `inner` and `inlined`: the function itself."""
    return function


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """The twin of `kernel` and `steady_kernel`: the function, with each array that it is given wrapped."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return function(*_wrapped(arguments, is_lean=False))

    return call


inlined = inner
steady_kernel = kernel


class Array:
    """A NumPy `array` as a kernel sees it. If it `is_lean`, a negative index is out of bounds too."""

    def __init__(self, array: np.ndarray, is_lean: bool) -> None:
        self.array, self.shape, self._is_lean = array, array.shape, is_lean

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        item = self.array[self._checked(index)]
        if isinstance(item, np.ndarray):
            return Array(item, self._is_lean)
        return Record(item) if isinstance(item, np.void) else _widened(item)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.array[self._checked(index)] = value

    def _checked(self, index: Any) -> Any:
        if self._is_lean and (min(index) if isinstance(index, tuple) else index) < 0:
            raise IndexError(f"a lean array has no index {index}")
        return index


class Record:
    """One `record` of an array, whose fields are read and written as attributes."""

    def __init__(self, record: np.void) -> None:
        vars(self)["_record"] = record

    def __getattr__(self, field: str) -> Any:
        return _widened(self._record[field])

    def __setattr__(self, field: str, value: Any) -> None:
        self._record[field] = value


def _widened(number: Any) -> Any:
    """A number from an array, as wide as in compiled code. An unsigned 64-bit one must still wrap round."""
    is_narrow = number.dtype.kind in "biu" and number.dtype != np.uint64
    return number.item() if is_narrow else number


def _wrapped(value: Any, is_lean: bool) -> Any:
    if isinstance(value, Array):
        value = value.array
    if isinstance(value, np.ndarray):
        if is_lean and not value.flags.c_contiguous:
            raise TypeError("a lean array must be contiguous")
        return Array(value, is_lean)
    if isinstance(value, tuple):
        rebuild = getattr(value, "_make", tuple)
        return rebuild(_wrapped(member, is_lean) for member in value)
    return value


def lean(value: Any) -> Any:
    """`value` with every array in it made lean, at any depth of tuples."""
    return _wrapped(value, is_lean=True)


def _stretch(row: Array, start: int, count: int) -> np.ndarray:
    if not 0 <= start <= len(row) - count:
        raise IndexError(f"{count} numbers from index {start} do not fit in a row of {len(row)}")
    return row.array[start : start + count]


def copy_into(source: Array, target: Array, start: int, count: int) -> int:
    """Copy the first `count` numbers of `source` into `target` at `start`. Gives the place after the last."""
    _stretch(target, start, count)[:] = _stretch(source, 0, count)
    return start + count


class Block:
    """LANES `numbers`. They add and multiply lane by lane, with a block or a number on the left."""

    # This makes a NumPy number on the left of an operator leave the work to the block.
    __array_ufunc__ = None

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers

    def __add__(self, other: "Block") -> "Block":
        return Block(self.numbers + other.numbers)

    def __mul__(self, other: "Block") -> "Block":
        return Block(self.numbers * other.numbers)

    def __radd__(self, number: float) -> "Block":
        return Block(number + self.numbers)

    def __rmul__(self, number: float) -> "Block":
        return Block(number * self.numbers)


def load(row: Array, start: int) -> Block:
    """The block of `row` that begins at `start`."""
    return Block(_stretch(row, start, LANES).copy())


def store(row: Array, start: int, block: Block) -> None:
    """Write `block` into `row`, beginning at `start`."""
    _stretch(row, start, LANES)[:] = block.numbers


def difference(first: float, second: float) -> float:
    """`first - second`, as one step that the compiler may not merge with the arithmetic around it."""
    return first - second


def filled(number: float) -> Block:
    """A block with `number` in every lane."""
    return Block(np.full(LANES, number, dtype=np.float64))


def unit(lane: int) -> Block:
    """A block with 1 in this `lane`, and 0 in the rest."""
    return Block((np.arange(LANES) == lane).astype(np.float64))


def maximum(left: Block, right: Block) -> Block:
    """The larger of two blocks' numbers, lane by lane."""
    return Block(np.where(left.numbers > right.numbers, left.numbers, right.numbers))


def lane_of(block: Block, number: float) -> int:
    """The first lane of `block` that holds `number`, or LANES if none does."""
    return int(np.append(block.numbers == number, True).argmax())


def largest(block: Block) -> float:
    """The largest of a block's numbers."""
    return block.numbers.max()


def summed(block: Block) -> float:
    """The sum of a block's numbers."""
    return block.numbers.sum()
