"""Functions that are only ever compiled into others. They get no machine code of their own."""

from collections.abc import Callable, Mapping
from typing import Any

from numba import types
from numba.core import errors, registry

from evaluator.jit.linking import FragmentLibrary
from evaluator.jit.pipeline import LeanCompiler

_NO_WRAPPERS = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class FragmentCompiler(LeanCompiler):
    library_class = FragmentLibrary


class Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    """Compiles for the types of constants, not once for each value, unless a value is needed."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        general = tuple(map(types.unliteral, arguments))
        try:
            return super().get_call_template(general, keywords)
        except errors.TypingError:
            if general == tuple(arguments):
                raise
            return super().get_call_template(arguments, keywords)


def fragment(
    function: Callable[..., Any], pipeline_class: type = FragmentCompiler, **options: Any
) -> Any:
    """A numba dispatcher for jitted callers only: Python must not call it."""
    return Dispatcher(function, {}, _NO_WRAPPERS | options, pipeline_class=pipeline_class)


def fragment_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The `jit_options` that make a fragment of an overload."""
    return {**_NO_WRAPPERS, "pipeline_class": FragmentCompiler, **options}


def link_environments(result: Any) -> None:
    """Give the fragments inside a newly compiled function what `print` and the like look up."""
    for environment in result._find_referenced_environments():
        if result.codegen._engine.get_global_value_address(environment.env_name):
            result.codegen.set_env(environment.env_name, environment)
