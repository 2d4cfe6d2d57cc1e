"""What takes the place of parts of numba and llvmlite while a kernel is compiled or loaded."""

import contextlib
import functools
import gc
import sys
from collections.abc import Iterator
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import base, compiler, event, postproc
from numba.core.annotations.type_annotations import TypeAnnotation
from numba.np import linalg

_post_process = postproc.PostProcessor.run
_DEFAULT_FLAGS = compiler.Flags().values()
_PURE = (base, "_has_loc"), (ir.Type, "get_abi_size"), (binding, "get_host_cpu_name")
_MOST_UNCOLLECTED_BLOCKS = 1_000_000  # some 100 MB, so that garbage cannot pile up without end


def _post_process_lazily(self: Any, emit_dels: bool = False, **options: Any) -> None:
    """numba works out each variable's lifetime after most passes, and seldom reads it."""
    function = self.func_ir
    if emit_dels or function.is_generator:
        _post_process(self, emit_dels, **options)
        return
    blocks = function.blocks.items()
    if any(to <= label for label, block in blocks for to in block.terminator.get_targets()):
        function.blocks = postproc.transforms.canonicalize_cfg(function.blocks)  # for its loops
    function.variable_lifetime = postproc.VariableLifetime(function.blocks)


_SUBSTITUTES = (
    *((owner, name, functools.cache(getattr(owner, name))) for owner, name in _PURE),
    # Two for each call to LLVM. Listeners still hear of the lock that is held around them all.
    *((event, name, lambda *_, **__: None) for name in ("start_event", "end_event")),
    (postproc.PostProcessor, "run", _post_process_lazily),
    (compiler.Flags, "values", lambda flags: _DEFAULT_FLAGS | flags._values),
    (types.Record, "__repr__", lambda record: record.name),
    (TypeAnnotation, "__str__", lambda annotation: ""),  # a listing, saved with each entry
    (linalg, "ensure_blas", lambda: None),  # it imports scipy.linalg, to see that it is there
)


@contextlib.contextmanager
def substituted() -> Iterator[None]:
    """The caller holds numba's lock, so no other thread compiles meanwhile."""
    with contextlib.ExitStack() as restore:
        for owner, name, substitute in _SUBSTITUTES:
            restore.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, substitute)
        # Most of what compiling allocates stays in use, so the collector would search in vain.
        if gc.isenabled():
            gc.disable()
            restore.callback(gc.enable)
            if sys.getallocatedblocks() < _MOST_UNCOLLECTED_BLOCKS and not gc.get_freeze_count():
                restore.callback(gc.unfreeze)  # after a freeze, this counts all objects as old
                restore.callback(gc.freeze)
        yield
