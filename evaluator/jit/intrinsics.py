"""Single machine instructions that Python has no word for. Each also runs as plain Python."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

# Not a power of two, or neighbouring arrays would compete for the same lines of the cache.
SCRATCH_LENGTH = 1024 + 72
_INT64 = ir.IntType(64)
_MASK64 = (1 << 64) - 1


def count_bits(mask: int) -> int:
    return (int(mask) & _MASK64).bit_count()


def lowest_bit(mask: int) -> int:
    """The index of the lowest set bit. The mask must not be empty."""
    return (int(mask) & -int(mask)).bit_length() - 1


def highest_bit(mask: int) -> int:
    """The index of the highest set bit. The mask must not be empty."""
    return (int(mask) & _MASK64).bit_length() - 1


def prefetch(address: int) -> int:
    """Start fetching this line of memory, and return the address. It is a hint, so any is safe."""
    return address


def scratch() -> NDArray[np.int64]:
    """SCRATCH_LENGTH integers on the stack, not cleared. They last until the caller returns."""
    return np.empty(SCRATCH_LENGTH, np.int64)


type_callable(scratch)(lambda context: lambda: types.int64[::1])


@lower_builtin(scratch)  # type: ignore[untyped-decorator]
def _lower_scratch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    with builder.goto_entry_block():
        data = builder.alloca(_INT64, size=SCRATCH_LENGTH)
    array = context.make_array(signature.return_type)(context, builder)
    populate_array(array, data, [_INT64(SCRATCH_LENGTH)], [_INT64(8)], _INT64(8), meminfo=None)
    return array._getvalue()


def _compile_as(function: Any, instruction: Any) -> None:
    type_callable(function)(
        lambda context: lambda mask: types.int64 if isinstance(mask, types.Integer) else None
    )

    @lower_builtin(function, types.Integer)  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = context.cast(builder, arguments[0], signature.args[0], types.int64)
        return instruction(builder, mask)


_NEVER_EMPTY = ir.IntType(1)(1)
_compile_as(count_bits, lambda builder, mask: builder.ctpop(mask))
_compile_as(lowest_bit, lambda builder, mask: builder.cttz(mask, _NEVER_EMPTY))
_compile_as(
    highest_bit, lambda builder, mask: builder.sub(_INT64(63), builder.ctlz(mask, _NEVER_EMPTY))
)


def _emit_prefetch(builder: Any, address: Any) -> Any:
    to_read_and_keep = map(cgutils.int32_t, (0, 3, 1))
    operands = [builder.inttoptr(address, cgutils.voidptr_t), *to_read_and_keep]
    shape = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
    builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape), operands)
    return address


_compile_as(prefetch, _emit_prefetch)
