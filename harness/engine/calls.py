"""Calling a seat function by its address, which numba does not offer."""

import functools
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils
from numba.extending import intrinsic

# Every seat function takes the addresses of the table and the player, and returns a number.
SEAT_SIGNATURE = types.int64(types.int64, types.int64)

_INT64 = ir.IntType(64)


@functools.cache  # the compiler is slow to enter, and a field may have thousands of entries
def seat_address(dispatcher: Any) -> int:
    """Compile or load a seat function, and give the address that `call_seat` takes."""
    dispatcher.compile(SEAT_SIGNATURE.args)
    result = dispatcher.overloads[SEAT_SIGNATURE.args]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _call_seat(context: Any, function: Any, table: Any, player: Any) -> Any:
    """(reply, error): `error` is 0, or the address of numba's account of what the seat raised.

    An exception from Python is no fault of the bot's, and unwinds to the kernel's caller.
    """
    pair = types.UniTuple(types.int64, 2)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention = context.call_conv
        shape = (types.int64, SEAT_SIGNATURE.args)
        callee = builder.inttoptr(arguments[0], convention.get_function_type(*shape).as_pointer())
        # numba's own call would clear both slots first, which costs as much as a simple decision.
        reply, account = (
            cgutils.alloca_once(builder, it.pointee) for it in callee.type.pointee.args[:2]
        )
        code = builder.call(callee, [reply, account, *arguments[1:]])
        answer = context.make_tuple(builder, pair, (builder.load(reply), _INT64(0)))
        usual = builder.block
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", code, callconv.RETCODE_OK)):
            with builder.if_then(builder.icmp_signed("==", code, callconv.RETCODE_EXC)):
                convention.return_exc(builder)
            # A generator's StopIteration has no account, and so counts as no action.
            accounted = builder.icmp_signed(">=", code, callconv.RETCODE_USEREXC)
            error = builder.select(
                accounted, builder.ptrtoint(builder.load(account), _INT64), _INT64(0)
            )
            failure, failing = context.make_tuple(builder, pair, (_INT64(0), error)), builder.block
        either = builder.phi(answer.type)
        either.add_incoming(answer, usual)
        either.add_incoming(failure, failing)
        return either

    return pair(types.int64, types.int64, types.int64), lower


call_seat = cast(Callable[[int, int, int], tuple[int, int]], intrinsic(_call_seat))
