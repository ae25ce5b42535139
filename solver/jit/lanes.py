"""Twelve numbers at a time, for the kernels' innermost loops.

Those loops run over a few dozen scripts: too few for Numba's own vectoriser, which spends longer
choosing a path than adding. Here a **block** of a lean table's row is one value, held in vector registers.
Rows are padded to whole blocks.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate
from numba.extending import intrinsic, lower_builtin, models, register_model

from ...rules.odds import Floats
from .lean import address, tagged, typed_as

# LLVM takes a vector whose length is no power of two apart at every branch, so a block is three vectors.
_VECTORS, _WIDTH = 3, 4
LANES = _VECTORS * _WIDTH

_VECTOR = ir.VectorType(ir.DoubleType(), _WIDTH)
_INDEX = ir.IntType(32)


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def aligned_zeros(*shape: int) -> Floats:
    """A table in which no vector straddles two lines of the processor's cache."""
    size = int(np.prod(shape))
    room = np.zeros(size + 8)
    return room[-room.ctypes.data % 64 // 8 :][:size].reshape(shape)


class _BlockType(types.Type):
    def __init__(self) -> None:
        super().__init__("Block")


_BLOCK = _BlockType()
register_model(_BlockType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.ArrayType(_VECTOR, _VECTORS))
)


def _addresses(context: Any, builder: Any, kind: Any, args: Any) -> list[Any]:
    first = builder.bitcast(address(context, builder, kind, args[0], [args[1]]), _VECTOR.as_pointer())
    return [builder.gep(first, [_INDEX(n)], inbounds=True) for n in range(_VECTORS)]


def _vectors(builder: Any, value: Any) -> list[Any]:
    """Of a block, or of a number in every lane."""
    if isinstance(value.type, ir.ArrayType):
        return cgutils.unpack_tuple(builder, value)
    first = builder.insert_element(_VECTOR(ir.Undefined), value, _INDEX(0))
    return [builder.shuffle_vector(first, first, ir.VectorType(_INDEX, _WIDTH)(None))] * _VECTORS


def _lane_by_lane(combine: Callable[..., Any]) -> Callable[..., Any]:
    def code(_: Any, builder: Any, __: Any, args: Any) -> Any:
        columns = zip(*(_vectors(builder, arg) for arg in args), strict=True)
        return cgutils.pack_array(builder, [combine(builder, *vectors) for vectors in columns])

    return code


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _added(builder: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right, flags=["contract"])


def _multiplied(builder: Any, left: Any, right: Any) -> Any:
    return builder.fmul(left, right, flags=["contract"])


def _load(_: Any, table: Any, column: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        places = _addresses(context, builder, table, args)
        return cgutils.pack_array(builder, [tagged(builder.load(at, align=8), table.dtype) for at in places])

    return _BLOCK(table, types.intp), code


def _store(_: Any, table: Any, column: Any, block: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> None:
        for at, vector in zip(
            _addresses(context, builder, table, args), _vectors(builder, args[2]), strict=True
        ):
            tagged(builder.store(vector, at, align=8), table.dtype)

    return types.void(table, types.intp, _BLOCK), code


def _filled(_: Any, number: Any) -> Any:
    return _BLOCK(types.float64), _lane_by_lane(lambda _, vector: vector)


def _maximum(_: Any, left: Any, right: Any) -> Any:
    return _BLOCK(_BLOCK, _BLOCK), _lane_by_lane(_larger)


def _unit(_: Any, lane: Any) -> Any:
    def code(_: Any, builder: Any, __: Any, args: Any) -> Any:
        wanted = _vectors(builder, builder.sitofp(args[0], ir.DoubleType()))[0]
        numbers = [_VECTOR([float(n + k) for k in range(_WIDTH)]) for n in range(0, LANES, _WIDTH)]
        found = [builder.uitofp(builder.fcmp_ordered("==", each, wanted), _VECTOR) for each in numbers]
        return cgutils.pack_array(builder, found)

    return _BLOCK(types.intp), code


def _matches(_: Any, block: Any, number: Any) -> Any:
    def code(_: Any, builder: Any, __: Any, args: Any) -> Any:
        bits = cgutils.intp_t(0)
        for n, pair in enumerate(zip(*(_vectors(builder, arg) for arg in args), strict=True)):
            equal = builder.bitcast(builder.fcmp_ordered("==", *pair), ir.IntType(_WIDTH))
            bits = builder.or_(bits, builder.shl(builder.zext(equal, bits.type), bits.type(n * _WIDTH)))
        return builder.cttz(builder.or_(bits, bits.type(1 << LANES)), cgutils.true_bit)

    return types.intp(_BLOCK, types.float64), code


def _reduction(combine: Callable[..., Any]) -> Any:
    def folded(builder: Any, parts: list[Any]) -> Any:
        while len(parts) > 1:
            parts = [*parts[2:], combine(builder, *parts[:2])]
        return parts[0]

    def typed(_: Any, block: Any) -> Any:
        def code(_: Any, builder: Any, __: Any, args: Any) -> Any:
            vector = folded(builder, _vectors(builder, args[0]))
            return folded(builder, [builder.extract_element(vector, _INDEX(n)) for n in range(_WIDTH)])

        return types.float64(_BLOCK), code

    return intrinsic(typed)


load: Any = intrinsic(_load)
"""load(row, column) is the block that starts there."""
store: Any = intrinsic(_store)
"""store(row, column, block)"""
filled: Any = intrinsic(_filled)
"""filled(number) is a block with that number in every lane."""
unit: Any = intrinsic(_unit)
"""unit(lane) is a block with 1 in that lane and 0 in the rest."""
maximum: Any = intrinsic(_maximum)
"""maximum(block, block), lane by lane."""
lane_of: Any = intrinsic(_matches)
"""lane_of(block, number) is the first lane that holds it, or LANES."""
largest: Any = _reduction(_larger)
"""largest(block) is its largest number."""
summed: Any = _reduction(_added)
"""summed(block) is the sum of its numbers."""


def _define(symbol: Any, combine: Callable[..., Any]) -> None:
    """Let a block or a number stand on the left of an operator, and a block on its right."""

    @typed_as(symbol)
    class _Operator(AbstractTemplate):
        def generic(self, args: Any, _: Any) -> Any:
            return (
                _BLOCK(_BLOCK if args[0] == _BLOCK else types.float64, _BLOCK) if args[1] == _BLOCK else None
            )

    for left in (_BLOCK, types.float64):
        lower_builtin(symbol, left, _BLOCK)(_lane_by_lane(combine))


_define(operator.add, _added)
_define(operator.iadd, _added)
_define(operator.mul, _multiplied)
