"""Arrays as the hottest kernels hold them. Write `lean(...)` at a kernel's top, and the rest reads as NumPy.

Numba hands a named tuple of arrays to each call word by word, tests every index for a minus sign, and
assumes that any store may change any array. That costs several times the solver's arithmetic. So:

- a **lean array** is only an address and a shape. It takes whole indices from 0, and no slices, and its
  bounds are not checked;
- a **bundle**, which is a lean named tuple, is the address of its fields on the kernel's stack.

This file teaches Numba the two types, in its usual three steps: a model says how a value is held, a template
gives the type of an operation's result, and a lowering writes the operation's LLVM instructions.
`uncompiled` has the same in plain NumPy.
"""

import operator
import zlib
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import intrinsic, lower_builtin, lower_getattr_generic, models, register_model

typed_as: Any = infer_global
"""Registers a template as the typing of a function or an operator."""


class _ArrayType(types.Type):
    def __init__(self, dtype: Any, ndim: int) -> None:
        self.dtype, self.ndim = dtype, ndim
        super().__init__(f"LeanArray({dtype}, {ndim})")


class _BundleType(types.Type):
    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(f"{name}({fields})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:  # pyright: ignore[reportIncompatibleMethodOverride]
        # The whole name lists every field, and would make the names of functions very long.
        return f"{self.name.partition('(')[0]}{zlib.crc32(self.name.encode()):x}", ()


@register_model(_ArrayType)
class _ArrayModel(models.StructModel):
    def __init__(self, manager: Any, kind: _ArrayType) -> None:
        members = [("data", types.voidptr), ("shape", types.UniTuple(types.intp, kind.ndim))]
        super().__init__(manager, kind, members)


@register_model(_BundleType)
class _BundleModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _BundleType) -> None:
        fields = [manager.lookup(field).get_value_type() for field in kind.fields.values()]
        super().__init__(manager, kind, ir.LiteralStructType(fields).as_pointer())


def tagged(access: Any, kind: object) -> Any:
    """Tell LLVM that the load or store `access` touches only memory of this `kind`, and give it back."""
    module = access.module
    node = module.add_metadata([str(kind), module.add_metadata(["touche"]), cgutils.intp_t(0)])
    access.set_metadata("tbaa", module.add_metadata([node, node, cgutils.intp_t(0)]))
    return access


def _members(kind: Any) -> list[Any]:
    return list(kind)


def _lean_type(kind: Any) -> Any:
    """The type that `lean` gives for a value of this type."""
    if isinstance(kind, types.Array):
        if kind.layout != "C":
            raise TypeError("a lean array must be contiguous")
        return _ArrayType(kind.dtype, kind.ndim)
    if isinstance(kind, types.BaseNamedTuple):
        named: Any = kind
        fields = dict(zip(named.fields, map(_lean_type, named), strict=True))
        return _BundleType(named.instance_class.__name__, fields)
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types([_lean_type(each) for each in _members(kind)])
    return kind


def _lean_array(context: Any, builder: Any, kind: _ArrayType, data: Any, shape: Any) -> Any:
    array = context.get_value_type(kind)(ir.Undefined)
    array = builder.insert_value(array, builder.bitcast(data, cgutils.voidptr_t), 0)
    return builder.insert_value(array, cgutils.pack_array(builder, shape), 1)


def _lean_value(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """Write the instructions that make `value` lean, and give the result."""
    made = _lean_type(kind)
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        return _lean_array(context, builder, made, array.data, cgutils.unpack_tuple(builder, array.shape))
    if not isinstance(kind, types.BaseTuple):
        return value
    members = zip(_members(kind), cgutils.unpack_tuple(builder, value, len(_members(kind))), strict=True)
    parts = [_lean_value(context, builder, *member) for member in members]
    if not isinstance(made, _BundleType):
        return context.make_tuple(builder, made, parts)
    bundle = cgutils.alloca_once(builder, context.get_value_type(made).pointee)
    for n, part in enumerate(parts):
        builder.store(part, cgutils.gep_inbounds(builder, bundle, 0, n))
    return bundle


def _lean(_: Any, kind: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _lean_value(context, builder, kind, args[0])

    return _lean_type(kind)(kind), code


lean: Any = intrinsic(_lean)
"""lean(x) is x with each array and named tuple in it made lean. It lasts until the kernel returns."""


def address(context: Any, builder: Any, kind: _ArrayType, array: Any, indices: list[Any]) -> Any:
    """The address of `array[indices]`, where the array has the type `kind` and missing indices are 0."""
    # Loops over lean arrays are short. Unrolling and vectorising would slow both them and the compiler.
    for attribute in ("optsize", "noimplicitfloat"):
        builder.function.attributes.add(attribute)
    shape, offset = cgutils.unpack_tuple(builder, builder.extract_value(array, 1)), indices[0]
    for axis in range(1, kind.ndim):
        offset = builder.mul(offset, shape[axis], flags=["nsw"])
        if axis < len(indices):
            offset = builder.add(offset, indices[axis], flags=["nsw"])
    first = builder.bitcast(builder.extract_value(array, 0), context.get_data_type(kind.dtype).as_pointer())
    return builder.gep(first, [offset], inbounds=True)


def _copy_into(_: Any, source: Any, target: Any, start: Any, count: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        count = args[3]
        origin = address(context, builder, source, args[0], [count.type(0)])
        place = address(context, builder, target, args[1], [args[2]])
        cgutils.raw_memcpy(builder, place, origin, count, source.dtype.bitwidth // 8)
        return builder.add(args[2], count)

    return types.intp(source, target, types.intp, types.intp), code


copy_into: Any = intrinsic(_copy_into)
"""copy_into(source, target, start, count) copies the start of one lean row into another."""


def _index_type(index: Any) -> Any:
    if isinstance(index, types.Integer):
        return types.intp
    return types.UniTuple(types.intp, len(index))


def _index_count(index: Any) -> int:
    return 1 if isinstance(index, types.Integer) else len(index)


def _indices(builder: Any, kind: Any, index: Any) -> list[Any]:
    return [index] if kind == types.intp else cgutils.unpack_tuple(builder, index)


@typed_as(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        array, index = args
        if isinstance(array, _ArrayType):
            axes_left = array.ndim - _index_count(index)
            result = _ArrayType(array.dtype, axes_left) if axes_left else array.dtype
            return result(array, _index_type(index))


@typed_as(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        array, index, _ = args
        if isinstance(array, _ArrayType) and _index_count(index) == array.ndim:
            return types.none(array, _index_type(index), array.dtype)


@typed_as(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        return types.intp(*args) if isinstance(args[0], _ArrayType) else None


@infer_getattr
class _ArrayAttributes(AttributeTemplate):
    key = _ArrayType

    def resolve_shape(self, array: _ArrayType) -> Any:
        return types.UniTuple(types.intp, array.ndim)


@infer_getattr
class _BundleAttributes(AttributeTemplate):
    key = _BundleType

    def generic_resolve(self, bundle: _BundleType, name: str) -> Any:
        return bundle.fields.get(name)


@lower_builtin(operator.getitem, _ArrayType, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (kind, index), result = signature.args, signature.return_type
    indices = _indices(builder, index, args[1])
    place = address(context, builder, kind, args[0], indices)
    if isinstance(result, _ArrayType):
        shape = cgutils.unpack_tuple(builder, builder.extract_value(args[0], 1))
        return _lean_array(context, builder, result, place, shape[len(indices) :])
    if isinstance(result, types.Record):
        return place
    return context.data_model_manager[result].from_data(builder, tagged(builder.load(place), result))


@lower_builtin(operator.setitem, _ArrayType, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, index, item = signature.args
    place = address(context, builder, kind, args[0], _indices(builder, index, args[1]))
    tagged(builder.store(context.data_model_manager[item].as_data(builder, args[2]), place), item)
    return context.get_dummy_value()


@lower_builtin(len, _ArrayType)
def _length(_: Any, builder: Any, __: Any, args: Any) -> Any:
    return builder.extract_value(args[0], [1, 0])


@lower_getattr_generic(_ArrayType)
def _shape(_: Any, builder: Any, __: Any, array: Any, ___: str) -> Any:
    return builder.extract_value(array, 1)


@lower_getattr_generic(_BundleType)
def _field(_: Any, builder: Any, kind: _BundleType, bundle: Any, name: str) -> Any:
    place = cgutils.gep_inbounds(builder, bundle, 0, list(kind.fields).index(name))
    return tagged(builder.load(place), "field")
