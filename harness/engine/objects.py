"""Python objects in a kernel, each held as its address. Kernels keep the GIL, so these are plain
calls to CPython. One that fails to give an object raises in the kernel's caller."""

import ctypes
from collections.abc import Callable
from typing import Annotated, Any, Literal, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from evaluator.jit.kernels import inline
from evaluator.jit.records import Ints, copy_bytes, offset, reader
from harness.bot.view import BYTES_START

_WORD = ir.IntType(64)


def _cpython(name: str, gives: Literal["object", "word", "nothing"]) -> Callable[..., int]:
    """Each argument is one word, a number or an address. In place of nothing it gives the first."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = cgutils.unpack_tuple(builder, arguments[0])
        shape = ir.FunctionType(
            ir.VoidType() if gives == "nothing" else _WORD, [_WORD] * len(words)
        )
        declared = builder.module.globals.get(name) or ir.Function(builder.module, shape, name)
        result = builder.call(builder.bitcast(declared, shape.as_pointer()), words)
        if gives == "object":
            with cgutils.if_unlikely(builder, builder.icmp_unsigned("==", result, _WORD(0))):
                context.call_conv.return_exc(builder)
        return words[0] if gives == "nothing" else result

    def typed(context: Any, *words: Any) -> Any:
        return types.int64(types.StarArgTuple([types.int64] * len(words))), emit

    return cast(Callable[..., int], intrinsic(typed))


python_int = _cpython("PyLong_FromLongLong", "object")
python_bool = _cpython("PyBool_FromLong", "object")
python_bytes = _cpython("PyBytes_FromStringAndSize", "object")  # (start, size), which it copies
new_object = _cpython("PyType_GenericAlloc", "object")  # (class, 0): with empty slots, no __init__
_called = _cpython("PyObject_CallOneArg", "object")
number_in = _cpython("PyLong_AsLongLong", "word")
length_of = _cpython("PyObject_Size", "word")
# (name, the address of its owner and arguments, their count, 0). It gives 0 if the method raised.
try_method = _cpython("PyObject_VectorcallMethod", "word")
take_error = _cpython("PyErr_Fetch", "nothing")  # to three addresses
shared = _cpython("Py_IncRef", "nothing")  # one more reference to an object
release = _cpython("Py_DecRef", "nothing")  # and one less, if it is not 0


class Object:
    references: int
    kind: int  # its class
    slots: Annotated[Ints, 1]  # and as many more as it has


object_at = reader(Object)


def slot_of(kind: Any, name: str) -> int:
    """Where among an object's `slots` this one lies, found by putting something there."""
    thing, marker = object.__new__(kind), object()
    object.__setattr__(thing, name, marker)
    words = (ctypes.c_int64 * (kind.__basicsize__ // 8)).from_address(id(thing))
    return list(words).index(id(marker)) - offset(Object, "slots") // 8


@inline
def set_slot(owner: int, slot: int, thing: int) -> None:
    """It takes over the reference."""
    before, object_at(owner).slots[slot] = object_at(owner).slots[slot], thing
    release(before)


@inline
def refill_bytes(thing: int, start: int, size: int) -> None:
    """Rewrite a `bytes` that was made at least this long, and that nothing else can see."""
    object_at(thing).slots[0], object_at(thing).slots[1] = size, -1  # and no hash yet
    copy_bytes(thing + BYTES_START, start, size)


@inline
def call_python(function: int, argument: int) -> int:
    """function(argument), which must return an int. It takes over the reference to `argument`."""
    reply = _called(function, argument)
    number = number_in(reply)
    release(argument)
    release(reply)
    return number
