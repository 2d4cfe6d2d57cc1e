"""Functions that are only ever compiled into others. They get no machine code of their own."""

from collections.abc import Callable, Mapping
from typing import Any

from numba.core import compiler, registry

from evaluator.jit import shortcuts

Dispatcher: Any = registry.CPUDispatcher
FragmentCompiler: Any = compiler.Compiler
if shortcuts.ARE_ON:
    from evaluator.jit.shortcuts import dispatchers

    Dispatcher, FragmentCompiler = dispatchers.Dispatcher, dispatchers.FragmentCompiler

_NO_WRAPPERS = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def fragment(
    function: Callable[..., Any], pipeline_class: type = FragmentCompiler, **options: Any
) -> Any:
    """A numba dispatcher for jitted callers only: Python must not call it."""
    return Dispatcher(function, {}, _NO_WRAPPERS | options, pipeline_class=pipeline_class)


def fragment_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The `jit_options` that make a fragment of an overload."""
    return {**_NO_WRAPPERS, "pipeline_class": FragmentCompiler, **options}
