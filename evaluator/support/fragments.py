"""Functions that are only ever compiled into others.

numba optimises every function and emits machine code for it, together with all that it calls, so a
chain of small functions costs the square of its length. A fragment skips both steps: they happen
once, in the kernel that it ends up in.
"""

from collections.abc import Callable, Mapping
from typing import Any

from numba import types
from numba.core import codegen, compiler, errors, registry

_NO_WRAPPERS = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _NoEngine:
    """A fragment is never loaded, so it has no global in which to keep its environment."""

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _Unoptimised(codegen.JITCodeLibrary):  # type: ignore[misc]
    codegen = _NoEngine()

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class FragmentCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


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
