"""Records declared as classes, so that mypy and numba read one definition, and their addresses."""

import functools
import typing
from typing import Annotated, Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

Record = TypeVar("Record")

# An array field is Annotated[Ints, length]. Elements are Any since kernels see machine numbers.
Ints = Annotated[Any, np.int64]
Floats = Annotated[Any, np.float64]
Bytes = Annotated[Any, np.uint8]
Bits64 = Annotated[Any, np.uint64]


@functools.cache
def layout(record: Any) -> np.dtype[Any]:
    """The dtype of a record class: its annotated fields, those of its bases first.

    A field is a number, an array or another record.
    """
    fields = []
    for name, hint in typing.get_type_hints(record, include_extras=True).items():
        plain = {int: np.int64, bool: np.int64, float: np.float64}
        element, *shape = getattr(hint, "__metadata__", None) or [plain.get(hint) or layout(hint)]
        fields.append((name, element, tuple(shape)))
    return np.dtype(fields, align=True)


def offset(record: type, field: str) -> int:
    return int(cast(Any, layout(record).fields)[field][1])


def new_records(record: type, count: int) -> Any:
    return np.zeros(count, layout(record)).view(np.recarray)


def new_record(record: type[Record], buffer: Any = None) -> Record:
    """A zeroed record, or the one that lives in `buffer`."""
    if buffer is None:
        return cast(Record, new_records(record, 1)[0])
    return cast(Record, np.frombuffer(buffer, layout(cast(Any, record)), 1).view(np.recarray)[0])


def record_address(record: Any) -> int:
    """From Python. The address holds for as long as the record is kept."""
    return int(np.frombuffer(record.data, np.uint8).ctypes.data)


def _address_of(context: Any, record: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], context.get_value_type(types.int64))

    return types.int64(record), lower


def _copy_bytes(context: Any, target: Any, source: Any, size: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target, source = (builder.inttoptr(end, cgutils.voidptr_t) for end in arguments[:2])
        cgutils.raw_memcpy(builder, target, source, arguments[2], 1)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), lower


address_of = cast(typing.Callable[[Any], int], intrinsic(_address_of))
copy_bytes = cast(typing.Callable[[int, int, int], None], intrinsic(_copy_bytes))


def reader(record: type[Record]) -> typing.Callable[[int], Record]:
    """A function for kernels that turns an address into the record that lives there."""
    record_type = numba.from_dtype(layout(cast(Any, record)))

    def record_at(context: Any, address: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(record_type))

        return record_type(types.int64), lower

    return cast(typing.Callable[[int], Record], intrinsic(record_at))


class Word:
    value: int


word_at = reader(Word)


def lasting(size: int) -> typing.Callable[[], int]:
    """A function for one kernel, which gives the address of bytes that it keeps between calls.

    They start as zeros in each process.
    """

    def address(context: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            kind = ir.ArrayType(cgutils.int8_t, size)
            data = cgutils.add_global_variable(builder.module, kind, "lasting")
            data.initializer, data.linkage, data.align = kind(None), "internal", 64
            return builder.ptrtoint(data, cgutils.intp_t)

        return types.int64(), lower

    return cast(typing.Callable[[], int], intrinsic(address))
