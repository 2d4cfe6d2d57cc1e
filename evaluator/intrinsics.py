"""Single machine instructions that Python has no word for. Each also runs as plain Python."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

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
