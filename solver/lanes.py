"""Twelve numbers at a time, for the kernels' innermost loops.

Those loops run over a few dozen scripts: too few for Numba's own vectoriser, which spends longer
choosing a path than adding. Here a block of a row is one value, held in vector registers. Rows are
padded to whole blocks. LLVM maps the blocks onto whatever registers the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 12

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INDEX = ir.IntType(32)


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


class _BlockType(types.Type):
    def __init__(self) -> None:
        super().__init__("Block")


_BLOCK = _BlockType()
register_model(_BlockType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, kind: Any, args: Any) -> Any:
    table = context.make_array(kind)(context, builder, args[0])
    pointer = cgutils.get_item_pointer(context, builder, kind, table, list(args[1:3]), wraparound=False)
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _widened(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _load(_: Any, table: Any, row: Any, column: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, table, args), align=8)

    return _BLOCK(table, types.intp, types.intp), code


def _store(_: Any, table: Any, row: Any, column: Any, block: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, table, args), align=8)

    return types.void(table, types.intp, types.intp, _BLOCK), code


def _filled(_: Any, number: Any) -> Any:
    return _BLOCK(types.float64), lambda _, builder, __, args: _widened(builder, args[0])


def _maximum(_: Any, left: Any, right: Any) -> Any:
    return _BLOCK(_BLOCK, _BLOCK), lambda _, builder, __, args: _larger(builder, *args)


def _reduction(combine: Any) -> Any:
    def typed(_: Any, block: Any) -> Any:
        def code(_: Any, builder: Any, __: Any, args: Any) -> Any:
            numbers = [builder.extract_element(args[0], _INDEX(lane)) for lane in range(LANES)]
            while len(numbers) > 1:
                numbers = [*numbers[2:], combine(builder, *numbers[:2])]
            return numbers[0]

        return types.float64(_BLOCK), code

    return intrinsic(typed)


load: Any = intrinsic(_load)
"""load(table, row, column) is the block that starts there. Nothing checks its bounds."""
store: Any = intrinsic(_store)
"""store(table, row, column, block)"""
filled: Any = intrinsic(_filled)
"""filled(number) is a block with that number in every lane."""
maximum: Any = intrinsic(_maximum)
"""maximum(block, block), lane by lane."""
largest: Any = _reduction(_larger)
"""largest(block) is its largest number."""
summed: Any = _reduction(ir.IRBuilder.fadd)
"""summed(block) is the sum of its numbers."""


def _define(symbols: tuple[Any, ...], instruction: str) -> None:
    """Let a block or a number stand on the left of an operator, and a block on its right."""

    def typed(_: Any, left: Any, right: Any) -> Any:
        def code(_: Any, builder: Any, __: Any, args: Any) -> Any:
            return getattr(builder, instruction)(_widened(builder, args[0]), args[1], flags=["contract"])

        return _BLOCK(_BLOCK if left == _BLOCK else types.float64, _BLOCK), code

    apply: Any = intrinsic(typed)
    for symbol in symbols:
        overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if b == _BLOCK else None)


_define((operator.add, operator.iadd), "fadd")
_define((operator.mul,), "fmul")
