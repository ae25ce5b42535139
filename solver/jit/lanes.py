"""Operations on blocks of numbers, as LLVM's vector instructions. `uncompiled` says what each one means.

The kernels' innermost loops run over a few dozen choices. That is too few for Numba's own vectoriser, which
spends longer choosing a path than adding. Here a block of a lean array is one value, held in vector
registers.

Each operation is a Numba **intrinsic**: a function that is given the types of the arguments, and gives the
operation's signature and a function `code`, which writes its LLVM instructions with a `builder`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate
from numba.extending import intrinsic, lower_builtin, models, register_model

from .blocks import LANES
from .lean import address, tagged, typed_as

# LLVM takes a vector apart at every branch unless its length is a power of two, so a block is several.
_WIDTH = 4
_VECTORS = LANES // _WIDTH

_VECTOR = ir.VectorType(ir.DoubleType(), _WIDTH)
_INDEX = ir.IntType(32)


class _BlockType(types.Type):
    def __init__(self) -> None:
        super().__init__("Block")


_BLOCK = _BlockType()
register_model(_BlockType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.ArrayType(_VECTOR, _VECTORS))
)


def _addresses(context: Any, builder: Any, kind: Any, args: Any) -> list[Any]:
    """The address of each vector of a block, where `args` begin with a lean row and an index in it."""
    first = builder.bitcast(address(context, builder, kind, args[0], [args[1]]), _VECTOR.as_pointer())
    return [builder.gep(first, [_INDEX(n)], inbounds=True) for n in range(_VECTORS)]


def _vectors(builder: Any, value: Any) -> list[Any]:
    """The vectors of a block. A plain number counts as a block with that number in every lane."""
    if isinstance(value.type, ir.ArrayType):
        return cgutils.unpack_tuple(builder, value)
    first = builder.insert_element(_VECTOR(ir.Undefined), value, _INDEX(0))
    return [builder.shuffle_vector(first, first, ir.VectorType(_INDEX, _WIDTH)(None))] * _VECTORS


def _lane_by_lane(combine: Callable[..., Any]) -> Callable[..., Any]:
    """The `code` of an operation that applies `combine` to each vector of its arguments."""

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


def _load(_: Any, row: Any, start: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        places = _addresses(context, builder, row, args)
        return cgutils.pack_array(builder, [tagged(builder.load(at, align=8), row.dtype) for at in places])

    return _BLOCK(row, types.intp), code


def _store(_: Any, row: Any, start: Any, block: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> None:
        for at, vector in zip(
            _addresses(context, builder, row, args), _vectors(builder, args[2]), strict=True
        ):
            tagged(builder.store(vector, at, align=8), row.dtype)

    return types.void(row, types.intp, _BLOCK), code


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


def _lane_of(_: Any, block: Any, number: Any) -> Any:
    def code(_: Any, builder: Any, __: Any, args: Any) -> Any:
        bits = cgutils.intp_t(0)
        for n, pair in enumerate(zip(*(_vectors(builder, arg) for arg in args), strict=True)):
            equal = builder.bitcast(builder.fcmp_ordered("==", *pair), ir.IntType(_WIDTH))
            bits = builder.or_(bits, builder.shl(builder.zext(equal, bits.type), bits.type(n * _WIDTH)))
        # The count of trailing zeros is the first lane that matched. One more bit makes it LANES at most.
        return builder.cttz(builder.or_(bits, bits.type(1 << LANES)), cgutils.true_bit)

    return types.intp(_BLOCK, types.float64), code


def _difference(_: Any, first: Any, second: Any) -> Any:
    def code(_: Any, builder: Any, __: Any, args: Any) -> Any:
        # Numba lets LLVM reorder only those instructions that have no flags of their own.
        return builder.fsub(*args, flags=["nsz"])

    return types.float64(types.float64, types.float64), code


def _reduction(combine: Callable[..., Any]) -> Any:
    """An intrinsic that makes one number of a block, by applying `combine` to pairs."""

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
store: Any = intrinsic(_store)
filled: Any = intrinsic(_filled)
unit: Any = intrinsic(_unit)
maximum: Any = intrinsic(_maximum)
lane_of: Any = intrinsic(_lane_of)
difference: Any = intrinsic(_difference)
largest: Any = _reduction(_larger)
summed: Any = _reduction(_added)


def _define(symbol: Any, combine: Callable[..., Any]) -> None:
    """Let a block or a number stand on the left of an operator, and a block on its right."""

    @typed_as(symbol)
    class _Operator(AbstractTemplate):
        def generic(self, args: Any, _: Any) -> Any:
            if args[1] != _BLOCK:
                return None
            left = _BLOCK if args[0] == _BLOCK else types.float64
            return _BLOCK(left, _BLOCK)

    for left in (_BLOCK, types.float64):
        lower_builtin(symbol, left, _BLOCK)(_lane_by_lane(combine))


_define(operator.add, _added)
_define(operator.iadd, _added)
_define(operator.mul, _multiplied)
