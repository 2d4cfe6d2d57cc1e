"""The one jit policy: a `kernel` has its own machine code, and an `inline` is part of others'."""

import contextlib
import functools
import hashlib
import pickle
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import compiler, registry, serialize
from numba.core.runtime import rtsys
from numba.core.typing.templates import infer_global

from evaluator.jit.cache import OUR_PACKAGES, cache_folder, fingerprint, save
from evaluator.jit.shortcuts import ARE_ON, JITTED_ONLY

_Dispatcher: Any = registry.CPUDispatcher
_Compiler: Any = compiler.Compiler
_FragmentDispatcher, FragmentCompiler = _Dispatcher, _Compiler
if ARE_ON:
    from evaluator.jit.shortcuts import dispatchers

    _Dispatcher, _Compiler = dispatchers.KernelDispatcher, dispatchers.KernelCompiler
    _FragmentDispatcher, FragmentCompiler = dispatchers.Dispatcher, dispatchers.FragmentCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Called each time that the cache misses, so that a front end can say why it is waiting.
on_compile: list[Callable[[], None]] = []

# Reference counts cost more than a poker rule does, and so do checks for division by zero.
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# numba would take these from whichever caller came first, and the cache would then keep that form.
_NOT_INHERITED = {"forceinline": False, "fastmath": False}
_NO_WRAPPERS = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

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


def allocating_kernel(function: Function) -> Function:
    """One of our own that makes arrays, for setting up work that a compiled bot may ask for.

    No other kernel may hand it an array as a result, since they count no references.
    """
    version = functools.partial(fingerprint, function.__module__)
    return cast(Function, cached(function, version, **_LEAN | {"_nrt": True}))


def inline(function: Function) -> Function:
    """Compile into each kernel that calls it. Called from Python, it stays plain Python."""
    dispatcher = fragment(function, forceinline=True, **_LEAN)
    _inlined.append(dispatcher)
    infer_global(function, numba.types.Dispatcher(dispatcher))
    return function


def fragment(
    function: Callable[..., Any], pipeline_class: type = FragmentCompiler, **options: Any
) -> Any:
    """A numba dispatcher with no machine code of its own, so Python must not call it."""
    return _FragmentDispatcher(function, {}, _NO_WRAPPERS | options, pipeline_class=pipeline_class)


def fragment_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The `jit_options` that make a fragment of an overload."""
    return {**_NO_WRAPPERS, "pipeline_class": FragmentCompiler, **options}


def cached(function: Callable[..., Any], version: Callable[[], str], **options: Any) -> Any:
    """A numba dispatcher whose machine code is kept for as long as `version()` stays the same."""
    if numba.config.DISABLE_JIT:
        return function
    options = {"nopython": True, JITTED_ONLY: False, **_NOT_INHERITED, **options}
    dispatcher = _Dispatcher(function, {}, options, _Compiler)
    dispatcher._cache = _MachineCodeCache(function.__name__, version, options)
    return dispatcher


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
        digest = hashlib.sha256(repr((key, jitted_only, ARE_ON)).encode()).hexdigest()[:24]
        return Path(self.cache_path, f"{self._name}-{digest}")

    def load_overload(self, signature: Any, context: Any) -> Any:
        for jitted_only in (True, False) if self._options[JITTED_ONLY] else (False,):
            with contextlib.suppress(OSError):
                content = self._path(signature, context.codegen(), jitted_only).read_bytes()
                checksum, payload = content[:32], content[32:]
                if checksum == hashlib.sha256(payload).digest():
                    return _load(pickle.loads(payload), context)
        tell_of_compiling()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if ARE_ON:
            dispatchers.link_environments(result)
        if not result.library.has_dynamic_globals:
            result.library.entry = entry = serialize.dumps(result._reduce())
            _loaded[entry] = result._replace(metadata=None)  # as a loaded one must be
            payload = pickle.dumps([*getattr(result.library, "callees", ()), entry])
            path = self._path(signature, result.codegen, self._options[JITTED_ONLY])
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
