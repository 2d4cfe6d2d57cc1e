"""How machine code is put together: fragments go into a kernel, and kernels call each other.

numba optimises every function and emits machine code for it, together with all that it calls and a
copy of every table that it reads. So a chain of functions costs the square of its length. Here that
work is done once for each kernel, and other kernels and large tables are reached by name.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen
from numba.core.runtime import rtsys

# A bot's arrays and lists never reach another thread, so their counts need not be atomic.
_COUNTERS = "NRT_incref", "NRT_decref"
_PLAIN_COUNTING = """
declare void @NRT_MemInfo_call_dtor(ptr)

define void @NRT_incref(ptr %count) alwaysinline {
  %uncounted = icmp eq ptr %count, null
  br i1 %uncounted, label %done, label %change
change:
  %old = load i64, ptr %count
  %new = add i64 %old, 1
  store i64 %new, ptr %count
  br label %done
done:
  ret void
}

define void @NRT_decref(ptr %count) alwaysinline {
  %uncounted = icmp eq ptr %count, null
  br i1 %uncounted, label %done, label %change
change:
  %old = load i64, ptr %count
  %new = sub i64 %old, 1
  store i64 %new, ptr %count
  %unused = icmp eq i64 %new, 0
  br i1 %unused, label %free, label %done
free:
  call void @NRT_MemInfo_call_dtor(ptr %count)
  br label %done
done:
  ret void
}
"""


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """`callees` are the cache entries of the kernels that it calls by name, the deepest first.

    A kernel's library is given its own `entry` once that is saved or loaded.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.callees: dict[bytes, None] = {}

    def add_linking_library(self, library: Any) -> None:
        self.callees |= getattr(library, "callees", {})
        if entry := getattr(library, "entry", None):
            self.callees[entry] = None
        else:
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        """Only tidy up, and cancel the reference counts that undo each other."""
        module.data_layout = self._codegen._data_layout
        passes, builder = llvm.create_new_module_pass_manager(), self._codegen._pass_builder()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        if any(function.name in _COUNTERS for function in module.functions):
            passes.add_instruction_combine_pass()
            passes.add_refprune_pass()
        passes.run(module, builder)


class _NoEngine:
    """A fragment is never loaded, so it has no global in which to keep its environment."""

    def set_env(self, name: str, environment: Any) -> None:
        pass


class FragmentLibrary(_Library):
    codegen = _NoEngine()

    def add_linking_library(self, library: Any) -> None:
        if library is not rtsys.library:  # the kernel links it once for all its fragments
            super().add_linking_library(library)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class KernelLibrary(_Library):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.enable_object_caching()

    def _optimize_final_module(self) -> None:
        self._final_module.link_in(rtsys.library._get_module_for_linking(), preserve=True)
        self._final_module.link_in(llvm.parse_assembly(_PLAIN_COUNTING))
        # What only this kernel calls is inlined more readily, and then dropped.
        for function in self._final_module.functions:
            if function.name in _COUNTERS or function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"
        # Inlined first, so that no fragment is optimised on its own as well.
        passes = llvm.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, self._codegen._pass_builder())
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)
