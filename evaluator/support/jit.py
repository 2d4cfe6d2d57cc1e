"""The one jit policy: `kernel` for what Python calls, `inline` for what kernels call."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import compiler, serialize
from numba.core.runtime import rtsys
from numba.core.typing.templates import infer_global

from evaluator.support.cache import OUR_PACKAGES, cache_folder, fingerprint, save
from evaluator.support.fragments import Dispatcher, fragment, link_environments

Function = TypeVar("Function", bound=Callable[..., Any])

# Called each time that the cache misses, so that a front end can say why it is waiting.
on_compile: list[Callable[[], None]] = []

# Reference counts cost more than a poker rule does, and so do checks for division by zero.
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_inlined: list[Any] = []  # numba holds dispatchers only weakly


def tell_of_compiling() -> None:
    for listener in list(on_compile):
        listener()


def kernel(function: Function) -> Function:
    """Compile on first call and cache on disk. The caller allocates: a kernel cannot."""
    if function.__module__.partition(".")[0] in OUR_PACKAGES:
        return cast(Function, cached(function, lambda: fingerprint(function.__module__), **_LEAN))
    if not getattr(sys.modules.get(function.__module__), "__file__", None):
        return cast(Function, numba.njit(**_LEAN)(function))  # it has no source to be known by
    version = fingerprint(function.__module__)  # now, since its author may edit it meanwhile
    return cast(Function, cached(function, lambda: version, **_LEAN))


def inline(function: Function) -> Function:
    """Compile into each kernel that calls it. Called from Python, it stays plain Python."""
    dispatcher = fragment(function, forceinline=True, **_LEAN)
    _inlined.append(dispatcher)
    infer_global(function, numba.types.Dispatcher(dispatcher))
    return function


def cached(function: Callable[..., Any], version: Callable[[], str], **options: Any) -> Any:
    """A numba dispatcher whose machine code is kept for as long as `version()` stays the same."""
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = Dispatcher(function, {}, {"nopython": True, **options})
    dispatcher._cache = _MachineCodeCache(function.__name__, version)
    return dispatcher


class _MachineCodeCache:
    """Stands in for numba's cache, which misses edits to callees and races on its index file."""

    def __init__(self, name: str, version: Callable[[], str]) -> None:
        self._name = name
        self._version = version

    @property
    def cache_path(self) -> str:
        return str(cache_folder() / "kernels")

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = (self._version(), signature, codegen.magic_tuple(), numba.__version__, sys.version)
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:24]
        return Path(self.cache_path, f"{self._name}-{digest}")

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            content = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            content = b""
        checksum, payload = content[:32], content[32:]
        if checksum != hashlib.sha256(payload).digest():
            tell_of_compiling()
            return None
        # Loading needs only the runtime, not the half second of a full `context.refresh()`.
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        link_environments(result)
        if not result.library.has_dynamic_globals:
            payload = serialize.dumps(result._reduce())
            save(self._path(signature, result.codegen), hashlib.sha256(payload).digest() + payload)
