"""NumPy code on short arrays of fixed length, as vector instructions inside a kernel.

A `@vectorised` function is run once, while compiling, on stand-ins that emit an instruction for
each operation. So its lists and loops cost nothing, and it cannot branch on its arguments. Called
from Python, it runs on real arrays. Whole numbers wrap around. The only other kind is float32,
which has arithmetic and comparisons, and is never converted.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin
from numba.np.numpy_support import as_dtype

Function = TypeVar("Function", bound=Callable[..., Any])

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_INSTRUCTIONS: dict[Any, str] = {
    np.add: "add",
    np.subtract: "sub",
    np.multiply: "mul",
    np.bitwise_and: "and_",
    np.bitwise_or: "or_",
    np.bitwise_xor: "xor",
    np.invert: "not_",
    np.left_shift: "shl",
}
_ON_FLOATS: dict[Any, str] = {
    np.add: "fadd",
    np.subtract: "fsub",
    np.multiply: "fmul",
    np.divide: "fdiv",
}
_COMPARISONS: dict[Any, str] = {
    np.equal: "==",
    np.not_equal: "!=",
    np.less: "<",
    np.less_equal: "<=",
    np.greater: ">",
    np.greater_equal: ">=",
    np.minimum: "<",
    np.maximum: ">",
}


def vectorised(function: Function) -> Function:
    """Its arguments are contiguous arrays, which it must slice by constants, and integers, which
    it gets as int64 arrays of one element. It returns one element, a sum or nothing.

    Such an integer may pick a whole row of an array, as in `rows[number, :WIDTH]`.

    A tuple stands for its length: that is part of its type, and so is known while compiling.
    """

    @functools.wraps(function)
    def plain(*arguments: Any) -> int:
        given = (len(it) if isinstance(it, tuple) else np.atleast_1d(it) for it in arguments)
        result = function(*given)
        return 0 if result is None else int(result.item())

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stand_ins = map(functools.partial(_stand_in, context, builder), signature.args, arguments)
        if (result := function(*stand_ins)) is None:
            return _INT64(0)
        return builder.extract_element(result.astype(np.int64).value, _INT32(0))

    return cast(Function, _compiled_by(lower, plain))


def counted(most: int) -> Callable[[Function], Function]:
    """As `vectorised`, for a function that returns nothing, and whose first argument is a count
    from 1 to `most`. It is compiled once for each, and so may loop over it."""

    def decorate(function: Function) -> Function:
        def plain(count: int, *arguments: Any) -> None:
            function(int(count), *map(np.atleast_1d, arguments))

        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            stand_in = functools.partial(_stand_in, context, builder)
            stand_ins = list(map(stand_in, signature.args[1:], arguments[1:]))
            given = context.cast(builder, arguments[0], signature.args[0], types.int64)
            switch = builder.switch(given, end := builder.append_basic_block())
            for count in range(1, most + 1):
                switch.add_case(count, case := builder.append_basic_block())
                builder.position_at_end(case)
                function(count, *stand_ins)
                builder.branch(end)
            builder.position_at_end(end)
            return _INT64(0)

        return cast(Function, _compiled_by(lower, plain))

    return decorate


def _compiled_by(lower: Callable[..., Any], plain: Callable[..., Any]) -> Callable[..., Any]:
    class Template(AbstractTemplate):  # type: ignore[misc]
        key = plain

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return types.int64(*map(types.unliteral, arguments))

    infer_global(plain, types.Function(Template))
    lower_builtin(plain, types.VarArg(types.Any))(lower)
    return plain


def _stand_in(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return len(kind)
    if isinstance(kind, types.Array) and kind.is_c_contig:
        start = context.make_array(kind)(context, builder, value).data
        return _Memory(context, builder, start, as_dtype(kind.dtype))
    word = builder.bitcast(context.cast(builder, value, kind, types.int64), _type(np.int64, 1))
    return Vector(context, builder, word, np.int64)


def _type(dtype: Any, lanes: int) -> Any:
    dtype = np.dtype(dtype)
    if dtype == np.float32:
        return ir.VectorType(ir.FloatType(), lanes)
    return ir.VectorType(ir.IntType(1 if dtype.kind == "b" else 8 * dtype.itemsize), lanes)


def _constant(values: Any, dtype: Any) -> Any:
    return ir.Constant(_type(dtype, len(values)), np.asarray(values, dtype).tolist())


class _Memory:
    """Stands in for an array. Nothing checks that a slice lies within it."""

    def __init__(self, context: Any, builder: Any, start: Any, dtype: Any) -> None:
        self._context, self._builder, self._start, self._dtype = context, builder, start, dtype

    def _pointer(self, part: Any) -> Any:
        if isinstance(part, tuple):
            row, part = part
            skipped = (row.astype(np.int64) * part.stop).value
            skipped = self._builder.extract_element(skipped, _INT32(0))
        else:
            skipped = _INT64(part.start or 0)
        first = self._builder.gep(self._start, [skipped])
        kind = _type(self._dtype, part.stop - (part.start or 0))
        return self._builder.bitcast(first, kind.as_pointer())

    def __getitem__(self, part: Any) -> "Vector":
        value = self._builder.load(self._pointer(part), align=1)
        return Vector(self._context, self._builder, value, self._dtype)

    def __setitem__(self, part: Any, given: Any) -> None:
        """`given` is a vector, or one number for them all."""
        pointer = self._pointer(part)
        if isinstance(given, Vector):
            value = given.astype(self._dtype).value
        else:
            value = _constant([given] * pointer.type.pointee.count, self._dtype)
        self._builder.store(value, pointer, align=1)


class Vector(np.lib.mixins.NDArrayOperatorsMixin):
    """Stands in for a short array. What it can do is all that a `@vectorised` function can."""

    def __init__(self, context: Any, builder: Any, value: Any, dtype: Any) -> None:
        self._context, self._builder = context, builder
        self.value, self.dtype = value, np.dtype(dtype)

    def _new(self, value: Any, dtype: Any = None) -> "Vector":
        return Vector(self._context, self._builder, value, dtype or self.dtype)

    def __len__(self) -> int:
        return int(self.value.type.count)

    def __bool__(self) -> bool:
        raise TypeError("a @vectorised function cannot branch on its arguments: use `where`")

    def __getitem__(self, places: Any) -> "Vector":
        return self._shuffled(self, np.arange(len(self))[places])

    def _shuffled(self, other: "Vector", places: Any) -> "Vector":
        order = _constant(places, np.int32)
        return self._new(self._builder.shuffle_vector(self.value, other.value, order))

    def astype(self, dtype: Any) -> "Vector":
        kind, builder = _type(dtype, len(self)), self._builder
        if kind == self.value.type:
            return self._new(self.value, dtype)
        widen = builder.sext if self.dtype.kind == "i" else builder.zext
        change = builder.trunc if kind.element.width < self.value.type.element.width else widen
        return self._new(change(self.value, kind), dtype)

    def view(self, dtype: Any) -> "Vector":
        lanes = len(self) * self.dtype.itemsize // np.dtype(dtype).itemsize
        return self._new(self._builder.bitcast(self.value, _type(dtype, lanes)), dtype)

    def sum(self, dtype: Any) -> "Vector":
        value = self.astype(dtype).value
        name = f"llvm.vector.reduce.add.v{len(self)}{value.type.element}"
        total = self._call(name, value.type.element, value)
        return self._new(self._builder.bitcast(total, _type(dtype, 1)), dtype)

    def _call(self, name: str, returns: Any, *values: Any) -> Any:
        shape = ir.FunctionType(returns, [value.type for value in values])
        function = cgutils.get_or_insert_function(self._builder.module, shape, name)
        return self._builder.call(function, values)

    def _alike(self, operands: Sequence[Any], least: int = 1) -> tuple[Any, list[Any]]:
        """(their common dtype, the operands in it at one length), by NumPy's rules."""
        dtype = np.result_type(*(getattr(it, "dtype", it) for it in operands))
        lanes = max([least, *(len(it) for it in operands if hasattr(it, "__len__"))])
        values = [
            it.astype(dtype)[np.broadcast_to(np.arange(len(it)), lanes)].value
            if isinstance(it, Vector)
            else _constant(np.broadcast_to(np.asarray(it, dtype), lanes), dtype)
            for it in operands
        ]
        return dtype, values

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, out: Any = None) -> "Vector":
        """There is no updating in place: `a += b` makes a new `a`."""
        builder = self._builder
        dtype, values = self._alike(operands)
        if ufunc in _COMPARISONS:
            compare = builder.icmp_signed if dtype.kind == "i" else builder.icmp_unsigned
            compare = builder.fcmp_ordered if dtype.kind == "f" else compare
            holds = compare(_COMPARISONS[ufunc], *values)
            if ufunc in (np.minimum, np.maximum):
                return self._new(builder.select(holds, *values), dtype)
            return self._new(holds, np.bool_)
        if dtype.kind == "f":
            return self._new(getattr(builder, _ON_FLOATS[ufunc])(*values), dtype)
        if ufunc is np.bitwise_count:
            name = f"llvm.ctpop.v{values[0].type.count}{values[0].type.element}"
            return self._new(self._call(name, values[0].type, *values), dtype).astype(np.uint8)
        shift = "ashr" if dtype.kind == "i" else "lshr"
        name = shift if ufunc is np.right_shift else _INSTRUCTIONS[ufunc]
        return self._new(getattr(builder, name)(*values), dtype)


def joined(first: Any, second: Any) -> Any:
    """Two arrays of one length and dtype, end to end."""
    if not isinstance(first, Vector):
        return np.concatenate([first, second])
    return first._shuffled(second, np.arange(2 * len(first)))


def where(flags: Any, chosen: Any, otherwise: Any) -> Any:
    """As `np.where`."""
    if not isinstance(flags, Vector):
        return np.where(flags, chosen, otherwise)
    dtype, choices = flags._alike((chosen, otherwise), len(flags))
    return flags._new(flags._builder.select(flags.value, *choices), dtype)


def mask_of(flags: Any) -> Any:
    """32 flags as the bits of one element, the first lowest."""
    if not isinstance(flags, Vector):
        return np.array([flags @ (1 << np.arange(32))], np.uint32)
    return flags._new(flags._builder.bitcast(flags.value, _type(np.uint32, 1)), np.uint32)


def look_up(table: Any, places: Any) -> Any:
    """`table[places % 16]`, for a constant table of 16 bytes and 32 places that are bytes.

    A place of 128 or more may give 0.
    """
    table = np.asarray(table, np.uint8)
    if not isinstance(places, Vector):
        return table[places % 16]
    builder, kind = places._builder, _type(np.uint8, 32)
    if "+avx2" in places._context.codegen().magic_tuple()[2].split(","):
        twice = _constant(np.tile(table, 2), np.uint8)
        return places._new(places._call("llvm.x86.avx2.pshuf.b", kind, twice, places.value))
    entries, found, within = _constant(table, np.uint8), kind(None), (places & 15).value
    for lane in map(_INT32, range(32)):
        entry = builder.extract_element(entries, builder.extract_element(within, lane))
        found = builder.insert_element(found, entry, lane)
    return places._new(found)
