"""Everything of its author's that a bot's code reaches: helper functions, modules and constants.

numba freezes all of these into the machine code, so all of them go into its cache key.
"""

import hashlib
import inspect
import sys
import sysconfig
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
import numpy as np

from evaluator.jit.cache import ROOT, fingerprint

# The folders of the code that numba has its own forms of, or that we have taught it.
_NUMBA_KNOWS = (
    *(f"{Path(it.__file__ or '').parent}/" for it in (np, numba)),
    *(f"{ROOT / it}/" for it in ("evaluator", "harness")),
)
_STANDARD = tuple(f"{sysconfig.get_path(it)}/" for it in ("stdlib", "platstdlib"))


def is_authors(thing: object) -> bool:
    """Whether this is a function or module that is compiled along with the bot.

    It is told by where it lies, since an author's module may be called `profile` or `evaluator`.
    """
    if not (inspect.isfunction(thing) or inspect.ismodule(thing)):
        return False
    namespace = vars(thing) if inspect.ismodule(thing) else thing.__globals__
    standard = str(namespace.get("__name__")).partition(".")[0] in sys.stdlib_module_names
    if not (file := namespace.get("__file__")):
        return not standard
    return not (file.startswith(_NUMBA_KNOWS) or (standard and file.startswith(_STANDARD)))


def function_in(member: Any) -> Any:
    """The function behind a property, a static or class method, or the author's own @njit."""
    for attribute in ("fget", "__func__", "py_func"):
        if inspect.isfunction(function := getattr(member, attribute, None)):
            return function
    return member


def names_in(code: types.CodeType) -> list[str]:
    """The globals and attributes that code names, in its comprehensions and lambdas too."""
    inner = (names_in(each) for each in code.co_consts if isinstance(each, types.CodeType))
    return sorted({*code.co_names}.union(*inner))


def used_from(namespace: dict[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: namespace[name] for name in names if name in namespace}


def digest_of(*things: Any) -> str:
    digest, seen = hashlib.sha256(), set[object]()
    for thing in things:
        for piece in _pieces(thing, [], seen):
            digest.update(piece if isinstance(piece, bytes) else repr(piece).encode())
    return digest.hexdigest()[:16]


def _pieces(thing: Any, names: list[str], seen: set[object]) -> Iterator[object]:
    inner: Any = ()
    if isinstance(thing, np.ndarray):
        yield from (thing.dtype, thing.shape, thing.tobytes())
    elif isinstance(thing, types.CodeType):
        yield from (thing.co_code, thing.co_names, thing.co_varnames, thing.co_firstlineno)
        inner = thing.co_consts
    elif function_in(thing) is not thing:
        yield type(thing).__name__
        inner = [function_in(thing)]
    elif isinstance(thing, dict):
        inner = list(thing.items())
    elif isinstance(thing, tuple | list):
        yield type(thing).__name__, len(thing)
        inner = thing
    elif isinstance(thing, frozenset):
        inner = sorted(thing, key=repr)
    elif isinstance(thing, type):
        yield thing.__name__, getattr(thing, "_fields", ()), getattr(thing, "__members__", ())
    elif inspect.isfunction(thing) and is_authors(thing) and thing not in seen:
        seen.add(thing)
        names = names_in(thing.__code__)
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        inner = [thing.__code__, thing.__defaults__, cells, used_from(thing.__globals__, names)]
    elif inspect.ismodule(thing) and is_authors(thing) and (thing, *names) not in seen:
        seen.add((thing, *names))
        inner = [used_from(vars(thing), names)]
    elif callable(thing) or inspect.ismodule(thing):
        yield getattr(thing, "__module__", ""), getattr(thing, "__name__", "")
        module = str(getattr(thing, "__module__", ""))
        if inspect.isfunction(thing) and module.startswith("evaluator.solvers."):
            yield fingerprint("evaluator.solvers")  # which `evaluator` itself does not import
        elif module.startswith(("harness.strategy.", "harness.policies.")):
            yield fingerprint(module)
    else:
        yield thing
    for each in inner:
        yield from _pieces(each, names, seen)
