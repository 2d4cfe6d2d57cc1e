"""The compilers and dispatchers that take the short cuts."""

import contextlib
from typing import Any

from numba import types
from numba.core import errors, registry, sigutils
from numba.core.compiler_lock import global_compiler_lock

from evaluator.jit.shortcuts import JITTED_ONLY
from evaluator.jit.shortcuts.linking import FragmentLibrary, KernelLibrary
from evaluator.jit.shortcuts.pipeline import LeanCompiler
from evaluator.jit.shortcuts.substitutes import substituted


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


class KernelCompiler(LeanCompiler):
    library_class = KernelLibrary


class KernelDispatcher(Dispatcher):
    """Most kernels are only called by others, and for those no way in from Python is compiled."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """numba calls this for a jitted caller."""
        before, self.targetoptions[JITTED_ONLY] = self.targetoptions[JITTED_ONLY], True
        try:
            return super().get_call_template(arguments, keywords)
        finally:
            self.targetoptions[JITTED_ONLY] = before

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock:
            kinds = tuple(sigutils.normalize_signature(signature)[0])
            wants_way_in = not self.targetoptions[JITTED_ONLY]
            if wants_way_in and kinds in self.overloads and not _has_way_in(self.overloads[kinds]):
                del self.overloads[kinds]
            with contextlib.nullcontext() if kinds in self.overloads else substituted():
                return super().compile(signature)

    def add_overload(self, result: Any) -> None:
        if _has_way_in(result):
            super().add_overload(result)
        self.overloads[tuple(result.signature.args)] = result


def _has_way_in(result: Any) -> bool:
    return bool(result.library.get_pointer_to_function(result.fndesc.llvm_cpython_wrapper_name))


def link_environments(result: Any) -> None:
    """Give the fragments inside a newly compiled function what `print` and the like look up."""
    for environment in result._find_referenced_environments():
        if result.codegen._engine.get_global_value_address(environment.env_name):
            result.codegen.set_env(environment.env_name, environment)
