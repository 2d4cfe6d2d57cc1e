"""Python objects in a kernel, each held as its address. Kernels keep the GIL, so these are plain
calls to CPython. One that fails raises in the kernel's caller."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_WORD = ir.IntType(64)


def _call(builder: Any, name: str, *words: Any, returns: Any = _WORD) -> Any:
    """Every argument and result here is one machine word, whether a number or an address."""
    shape = ir.FunctionType(returns, [_WORD] * len(words))
    declared = builder.module.globals.get(name) or ir.Function(builder.module, shape, name)
    return builder.call(builder.bitcast(declared, shape.as_pointer()), words)


def _made_by(context: Any, builder: Any, name: str, *words: Any) -> Any:
    made = _call(builder, name, *words)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned("==", made, _WORD(0))):
        context.call_conv.return_exc(builder)
    return made


def _on_words(lower: Callable[..., Any]) -> Callable[..., int]:
    """A function for kernels, from one that emits its instructions."""

    def typed(context: Any, *words: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return lower(context, builder, *cgutils.unpack_tuple(builder, arguments[0]))

        return types.int64(types.StarArgTuple([types.int64] * len(words))), emit

    return cast(Callable[..., int], intrinsic(typed))


def _maker(name: str) -> Callable[..., int]:
    return _on_words(lambda context, builder, *words: _made_by(context, builder, name, *words))


python_int = _maker("PyLong_FromLongLong")
python_bool = _maker("PyBool_FromLong")
python_bytes = _maker("PyBytes_FromStringAndSize")  # (start, size), which it copies
new_object = _maker("PyType_GenericAlloc")  # (class, 0): an instance with empty slots, no __init__


@_on_words
def shared(context: Any, builder: Any, thing: Any) -> Any:
    """One more reference to an object."""
    _call(builder, "Py_IncRef", thing, returns=ir.VoidType())
    return thing


@_on_words
def set_slot(context: Any, builder: Any, owner: Any, slot: Any, thing: Any) -> Any:
    """Fill an empty slot, counted in words from the owner's start. It takes over the reference."""
    builder.store(thing, builder.gep(builder.inttoptr(owner, _WORD.as_pointer()), [slot]))
    return owner


@_on_words
def call_python(context: Any, builder: Any, function: Any, argument: Any) -> Any:
    """function(argument), which must return an int. It takes over the reference to `argument`."""
    reply = _made_by(context, builder, "PyObject_CallOneArg", function, argument)
    number = _call(builder, "PyLong_AsLongLong", reply)
    for done_with in (argument, reply):
        _call(builder, "Py_DecRef", done_with, returns=ir.VoidType())
    return number
