"""The one jit policy: a `kernel` has its own machine code, and an `inline` is part of others'."""

import contextlib
import functools
import hashlib
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import compiler, serialize, sigutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.core.typing.templates import infer_global

from evaluator.jit.cache import OUR_PACKAGES, cache_folder, fingerprint, save
from evaluator.jit.fragments import Dispatcher, fragment, link_environments
from evaluator.jit.linking import KernelLibrary
from evaluator.jit.pipeline import LeanCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Called each time that the cache misses, so that a front end can say why it is waiting.
on_compile: list[Callable[[], None]] = []

# Reference counts cost more than a poker rule does, and so do checks for division by zero.
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_JITTED_ONLY = "no_cpython_wrapper"
# numba would take these from whichever caller came first, and the cache would then keep that form.
_NOT_INHERITED = {"forceinline": False, "fastmath": False}

_loaded: dict[bytes, Any] = {}  # by cache entry, and never freed, as others may call them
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


def threaded_kernel(function: Function) -> Function:
    """One of our own kernels that lets other threads run meanwhile, and so never calls Python."""
    version = functools.partial(fingerprint, function.__module__)
    return cast(Function, cached(function, version, nogil=True, **_LEAN))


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
    options = {"nopython": True, _JITTED_ONLY: False, **_NOT_INHERITED, **options}
    dispatcher = _Kernel(function, {}, options, _KernelCompiler)
    dispatcher._cache = _MachineCodeCache(function.__name__, version, options)
    return dispatcher


class _KernelCompiler(LeanCompiler):
    library_class = KernelLibrary


class _Kernel(Dispatcher):
    """Most kernels are only called by others, and for those no way in from Python is compiled."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """numba calls this for a jitted caller."""
        before, self.targetoptions[_JITTED_ONLY] = self.targetoptions[_JITTED_ONLY], True
        try:
            return super().get_call_template(arguments, keywords)
        finally:
            self.targetoptions[_JITTED_ONLY] = before

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock:
            kinds = tuple(sigutils.normalize_signature(signature)[0])
            wants_way_in = not self.targetoptions[_JITTED_ONLY]
            if wants_way_in and kinds in self.overloads and not _has_way_in(self.overloads[kinds]):
                del self.overloads[kinds]
            return super().compile(signature)

    def add_overload(self, result: Any) -> None:
        if _has_way_in(result):
            super().add_overload(result)
        self.overloads[tuple(result.signature.args)] = result


def _has_way_in(result: Any) -> bool:
    return bool(result.library.get_pointer_to_function(result.fndesc.llvm_cpython_wrapper_name))


class _MachineCodeCache:
    """Stands in for numba's cache, which misses edits to callees and races on its index file.

    A file holds a kernel and all those that it calls by name, so it never depends on another.
    """

    def __init__(self, name: str, version: Callable[[], str], options: dict[str, Any]) -> None:
        self._name, self._version, self._options = name, version, options

    @property
    def cache_path(self) -> str:
        return str(cache_folder() / "kernels")

    def _path(self, signature: Any, codegen: Any, jitted_only: bool) -> Path:
        key = (self._version(), signature, codegen.magic_tuple(), numba.__version__, sys.version)
        digest = hashlib.sha256(repr((key, jitted_only)).encode()).hexdigest()[:24]
        return Path(self.cache_path, f"{self._name}-{digest}")

    def load_overload(self, signature: Any, context: Any) -> Any:
        for jitted_only in (True, False) if self._options[_JITTED_ONLY] else (False,):
            with contextlib.suppress(OSError):
                content = self._path(signature, context.codegen(), jitted_only).read_bytes()
                checksum, payload = content[:32], content[32:]
                if checksum == hashlib.sha256(payload).digest():
                    return _load(pickle.loads(payload), context)
        tell_of_compiling()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        link_environments(result)
        if not result.library.has_dynamic_globals:
            result.library.entry = entry = serialize.dumps(result._reduce())
            _loaded[entry] = result._replace(metadata=None)  # as a loaded one must be
            payload = pickle.dumps([*result.library.callees, entry])
            path = self._path(signature, result.codegen, self._options[_JITTED_ONLY])
            save(path, hashlib.sha256(payload).digest() + payload)


def _load(entries: list[bytes], context: Any) -> Any:
    """The last of these kernels, each of which may call those before it."""
    # Loading needs only the runtime, not the half second of a full `context.refresh()`.
    rtsys.initialize(context)
    for place, entry in enumerate(entries):
        if entry not in _loaded:
            _loaded[entry] = result = compiler.CompileResult._rebuild(context, *pickle.loads(entry))
            result.library.entry, result.library.callees = entry, dict.fromkeys(entries[:place])
    return _loaded[entries[-1]]
