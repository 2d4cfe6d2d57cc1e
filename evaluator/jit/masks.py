"""Sets of seats as bit masks: seat s is bit s, and clockwise is upwards."""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from evaluator.jit.intrinsics import lowest_bit
from evaluator.jit.kernels import inline


@inline
def only(seat: int) -> int:
    return 1 << seat


@inline
def holds(seats: int, seat: int) -> bool:
    return (seats >> seat) & 1 != 0


@inline
def several(seats: int) -> bool:
    return seats & (seats - 1) != 0


@inline
def next_seat(seats: int, after: int) -> int:
    """The first of `seats` clockwise from `after`, which comes last. There must be one."""
    later = seats & (-2 << after)
    return lowest_bit(later if later else seats)


@inline
def between(after: int, last: int) -> int:
    """The seats clockwise from `after`, up to and with `last`; none if they are the same."""
    later, up_to = -2 << after, (2 << last) - 1
    return later & up_to if after <= last else later | up_to


def each(seats: int) -> Iterator[int]:
    """The seats of a mask, lowest first. In a kernel this loop visits set bits only."""
    while seats:
        yield lowest_bit(seats)
        seats &= seats - 1


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Seats", types.int64)


class _MembersModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, seats: Any) -> None:
        super().__init__(manager, seats, [("left", types.EphemeralPointer(types.int64))])


def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    seats = context.make_helper(builder, signature.return_type)
    seats.left = cgutils.alloca_once_value(builder, arguments[0])
    return seats._getvalue()


def _step(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    cell = context.make_helper(builder, signature.args[0], arguments[0]).left
    left = builder.load(cell)
    result.set_valid(builder.icmp_unsigned("!=", left, left.type(0)))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    builder.store(builder.and_(left, builder.sub(left, left.type(1))), cell)


register_model(_Members)(_MembersModel)
type_callable(each)(lambda context: lambda seats: _Members())
lower_builtin(each, types.int64)(_start)
lower_builtin("iternext", _Members)(iternext_impl(RefType.UNTRACKED)(_step))
