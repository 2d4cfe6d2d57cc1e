"""Quick typing for arithmetic on plain numbers.

numba compiles a whole function for `min`, `max` and `int` with each type of argument, and tries
dozens of templates at every `+`. Here those three are single instructions, and operators are looked
up once. Anything but plain numbers goes numba's own way.
"""

import copy
import functools
import operator
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import ir
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin


def _extreme(beyond: Any, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    compare = context.get_function(beyond, types.boolean(*signature.args))
    first, second = arguments
    return builder.select(compare(builder, (second, first)), second, first)


def _whole(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.cast(builder, arguments[0], signature.args[0], signature.return_type)


def _template(builtin: Any, count: int, lower: Any) -> type:
    """Types `builtin` of so many numbers as numba does, and compiles it by `lower`."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = builtin

        def generic(self, kinds: Any, keywords: Any) -> Any:
            numbers = all(isinstance(kind, types.Integer | types.Float) for kind in kinds)
            if keywords or len(kinds) != count or not (numbers or kinds == (types.boolean,)):
                return None
            kind = self.context.unify_types(*map(types.unliteral, kinds))
            result = types.intp if builtin is int and not isinstance(kind, types.Integer) else kind
            return result(*[kind] * count)

        @classmethod
        def get_impl_key(cls, signature: Any) -> Any:
            return lower

    lower_builtin(lower, types.VarArg(types.Any))(lower)
    return Template


_TEMPLATES = {
    min: _template(min, 2, lambda *given: _extreme(operator.lt, *given)),
    max: _template(max, 2, lambda *given: _extreme(operator.gt, *given)),
    int: _template(int, 1, _whole),
}


@functools.cache
def _shortcut(builtin: Any, context: Any) -> Any:
    """A value that numba takes for the builtin, with our template ahead of its own."""
    usual = context.resolve_value_type(builtin).templates
    return SimpleNamespace(_numba_type_=types.Function((_TEMPLATES[builtin], *usual)))


def use_shortcuts(function: Any, context: Any) -> None:
    """Point the calls in a function's numba IR at the shortcuts."""
    for block in function.blocks.values():
        for call in block.find_exprs("call"):
            callee = function._definitions[call.func.name][0]
            if isinstance(callee, ir.Global) and any(callee.value is it for it in _TEMPLATES):
                callee.value = _shortcut(callee.value, context)


@functools.cache
def remembering(context: Any) -> Any:
    """The same typing context, but that it resolves a built-in on given types only once."""
    known: dict[Any, Any] = {}

    def resolve(function: Any, kinds: Any, keywords: Any) -> Any:
        if keywords or not isinstance(function, types.Function):
            return context.resolve_function_type(function, kinds, keywords)
        if (key := (function, *kinds)) in known:
            return known[key]
        signature = context.resolve_function_type(function, kinds, keywords)
        # An overload has a key of its own, as it is compiled for each caller's options.
        if signature and function._impl_keys.get(signature.args) is function.typing_key:
            known[key] = signature
        return signature

    twin = copy.copy(context)
    twin.resolve_function_type = resolve
    return twin


def are_numbers(*kinds: Any) -> bool:
    return all(isinstance(kind, types.Integer | types.Float | types.Boolean) for kind in kinds)
