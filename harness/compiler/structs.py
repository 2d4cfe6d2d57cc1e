"""numba types for objects that are a pointer to fields, with a Python class's own methods.

A compiled bot's `self`, its `Spot` and its `HandResult` are all such structs.
"""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, errors, rewrites
from numba.core import ir as numba_ir
from numba.core.typing.templates import AttributeTemplate
from numba.extending import models
from numba.np.arrayobj import populate_array

from evaluator.jit.kernels import fragment_options
from harness.bot.fields import Place

_INT64 = ir.IntType(64)
_WORDS = types.int64[::1]
INLINED = {"forceinline": True, "boundscheck": False}


class Struct(types.Type):  # type: ignore[misc]
    """Its value is an address. Each struct is the one instance of a subclass of its own."""

    places: Mapping[str, Place]
    refusals: Mapping[str, str]  # why an attribute of the Python object is missing here

    def locate(self, context: Any, builder: Any, value: Any) -> tuple[Any, Any]:
        """(the address of the fields, what keeps their memory alive if that is counted)."""
        return value, None


class OwnedStruct(Struct):
    """Its value is two arrays, which it keeps alive. The fields are `start` bytes into one."""

    arrays = "own", "other"
    start: int

    def locate(self, context: Any, builder: Any, value: Any) -> tuple[Any, Any]:
        words = context.make_array(_WORDS)(context, builder, builder.extract_value(value, 0))
        address = builder.add(builder.ptrtoint(words.data, _INT64), _INT64(self.start))
        return address, words.meminfo if context.enable_nrt else None


class ArraysModel(models.StructModel):  # type: ignore[misc]
    """For a type whose value is the `arrays` of words that it names."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [(name, _WORDS) for name in kind.arrays])


class WordModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, word: Any) -> None:
        super().__init__(manager, word, _INT64)


def by_type(target: Any) -> Callable[[Any], Any]:
    """Decorates a function that picks the compiled form of `target` by its arguments' types."""
    return extending.overload(target, jit_options=fragment_options(INLINED), strict=False)  # type: ignore[no-any-return]


def jitted_only(choose: Callable[..., Any]) -> Callable[..., int]:
    """As `by_type`, for a function that has no form in Python, and so is its own target."""
    by_type(choose)(choose)
    return choose


def compile_as(target: Any, function: Any) -> None:
    """Make `function` the compiled form of `target`, whatever the types."""
    by_type(target)(_always(function))


def _always(function: Any) -> Any:
    def choose(*arguments: Any, **keywords: Any) -> Any:
        return function

    choose.__name__ = function.__name__  # for error messages
    choose.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return choose


def new_struct(
    name: str,
    places: Mapping[str, Place],
    members: Mapping[str, Any],
    options: Mapping[str, Any],
    refusals: Mapping[str, str] | None = None,
    owned_at: int | None = None,
) -> Struct:
    """`members` are functions and properties; each is compiled, with `options`, once it is used."""
    fields = {"places": places, "refusals": refusals or {}, "start": owned_at}
    struct_class = type(name, (Struct if owned_at is None else OwnedStruct,), fields)
    extending.register_model(struct_class)(WordModel if owned_at is None else ArraysModel)
    compile_members(struct_class, members, options)
    struct: Struct = struct_class(name)
    return struct


def compile_members(owner: type, members: Mapping[str, Any], options: Mapping[str, Any]) -> None:
    for name, member in members.items():
        is_attribute = isinstance(member, property)
        overload = extending.overload_attribute if is_attribute else extending.overload_method
        register = overload(owner, name, jit_options=fragment_options(options), strict=False)
        register(_always(member.fget if is_attribute else member))


def retyper(target: Any) -> Callable[[Any], Any]:
    """A function for jitted code that takes one machine word for a value of type `target`."""

    def retype(context: Any, word: Any) -> Any:
        source = types.int64 if isinstance(word, types.Integer) else word
        return target(source), lambda context, builder, signature, arguments: arguments[0]

    function: Callable[[Any], Any] = extending.intrinsic(retype)
    return function


def _type_of(place: Place) -> Any:
    element = types.boolean if place.dtype == "flag" else numba.from_dtype(np.dtype(place.dtype))
    if place.shape:
        return types.Array(element, len(place.shape), "C", readonly=not place.writable)
    return element


@extending.infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        if name in struct.refusals:
            raise errors.TypingError(struct.refusals[name])
        return _type_of(struct.places[name]) if name in struct.places else None


def _pointer(builder: Any, address: Any, offset: int, pointee: Any) -> Any:
    start = builder.inttoptr(address, cgutils.voidptr_t)
    return builder.bitcast(builder.gep(start, [_INT64(offset)]), pointee.as_pointer())


@extending.lower_getattr_generic(Struct)  # type: ignore[untyped-decorator]
def _load(context: Any, builder: Any, struct: Struct, value: Any, name: str) -> Any:
    address, owner = struct.locate(context, builder, value)

    def word(offset: int) -> Any:
        return builder.load(_pointer(builder, address, offset, _INT64))

    place = struct.places[name]
    if place.dtype == "flag":
        return builder.icmp_signed("!=", word(place.offset), _INT64(0))
    kind = _type_of(place)
    element = kind.dtype if place.shape else kind
    start = _pointer(builder, address, place.offset, context.get_data_type(element))
    if place.indirect:
        start = builder.inttoptr(word(place.offset), start.type)
    if not place.shape:
        if place.index_at is not None:
            start = builder.gep(start, [word(place.index_at)])
        return context.unpack_value(builder, element, start)
    size = np.dtype(place.dtype).itemsize
    strides = [_INT64(size * int(np.prod(place.shape[axis + 1 :]))) for axis in range(kind.ndim)]
    shape = list(map(_INT64, place.shape)) if place.length_at is None else [word(place.length_at)]
    array = context.make_array(kind)(context, builder)
    populate_array(array, start, shape, strides, _INT64(size), meminfo=owner)
    if owner is not None:
        context.nrt.incref(builder, kind, array._getvalue())
    return array._getvalue()


@extending.lower_setattr_generic(Struct)  # type: ignore[untyped-decorator]
def _store(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    struct, kind = signature.args
    target = _pointer(
        builder, arguments[0], struct.places[name].offset, context.get_data_type(kind)
    )
    context.pack_value(builder, kind, arguments[1], target)


@rewrites.register_rewrite("after-inference")
class _AssignmentCheck(rewrites.Rewrite):  # type: ignore[misc]
    """Rewrites nothing. It refuses assignments that plain Python would carry out differently."""

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        for assignment in block.find_insts(numba_ir.SetAttr):
            struct = typemap[assignment.target.name]
            if isinstance(struct, Struct):
                value = types.unliteral(typemap[assignment.value.name])
                if why := _why_not(struct.places.get(assignment.attr), assignment.attr, value):
                    raise errors.TypingError(why, loc=assignment.loc)
        return False


def _why_not(place: Place | None, name: str, value: Any) -> str:
    if place is None or not place.writable:
        return f"'{name}' is read-only"
    if place.shape:
        return f"'{name}' is a fixed array: assign to its elements, as in self.{name}[:] = ..."
    if isinstance(value, types.Float) and place.dtype != "float64":
        return f"'{name}' holds whole numbers and would lose a fraction: annotate it as float"
    if isinstance(value, types.Integer) and place.dtype == "bool":
        return f"'{name}' holds True or False and cannot take a number: annotate it as int"
    return ""
