"""What a Python bot's code may touch apart from a game's own instance, found without running it.

It errs towards finding too much, which costs a little speed and changes no result.
"""

import collections
import dis
import enum
import functools
import gc
import inspect
import itertools
import numbers
import random
import re
import sys
import types
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from harness.bot.base import Bot, _own_copies
from harness.bot.batch import BatchBot

MISSING = object()
_LARGE = 10_000  # a value with more parts is a table or a model, and no memory of play
_SCALARS = numbers.Number, str, bytes, types.NoneType
_CONTAINERS = dict, list, set, tuple, bytearray, collections.deque, types.SimpleNamespace
_WRAPPERS = (
    *(property, staticmethod, classmethod, types.MethodType),
    *(functools.partial, functools.cached_property),
)
_PLAIN_BASES = "builtins", "abc", "typing", "types", "collections", "harness.bot.base"
_QUIET = {*sys.stdlib_module_names, "numpy", "numba", "evaluator", "harness"} - {"statistics"}
_GLOBAL_GENERATORS = cast(Any, random)._inst, np.random.mtrand._rand
_CHANGING = {
    *("add", "append", "appendleft", "at", "clear", "discard", "extend", "fill", "insert", "pop"),
    *("popitem", "popleft", "remove", "setattr", "setdefault", "shuffle", "sort", "update"),
}
_FIXED = (
    *(tuple, frozenset, range, enum.Enum, re.Pattern, type, types.ModuleType, np.ufunc),
    *(types.FunctionType, types.BuiltinFunctionType, types.GetSetDescriptorType, *_WRAPPERS),
)
_STATELESS = {  # modules that keep nothing from call to call, apart from the global generators
    *("bisect", "builtins", "collections", "copy", "enum", "evaluator", "functools", "harness"),
    *("heapq", "itertools", "math", "numpy", "operator", "random", "re", "typing"),
}
_WAYS_OUT = {
    *("__dict__", "__import__", "eval", "exec", "getattr", "globals", "open", "setattr", "vars"),
    *("DELETE_ATTR", "DELETE_GLOBAL", "DELETE_SUBSCR", "IMPORT_NAME", "STORE_GLOBAL"),
}


class Variable(NamedTuple):
    """A name in a namespace, or an attribute of a class, a function or a closure's cell."""

    owner: Any
    name: str

    def get(self) -> Any:
        owner, name = self
        if type(owner) is dict:
            return owner.get(name, MISSING)
        try:
            return vars(owner)[name] if isinstance(owner, type) else getattr(owner, name)
        except ValueError:  # an empty cell
            return MISSING

    def put(self, value: Any) -> None:
        owner, name = self
        if type(owner) is not dict:
            delattr(owner, name) if value is MISSING else setattr(owner, name, value)
        elif value is MISSING:
            del owner[name]
        else:
            owner[name] = value


class Survey:
    """`variables` are those in which it may remember something from one call to the next.

    A BatchBot is prepared once and has one instance, so its attributes count too.
    """

    def __init__(self, bot: Bot) -> None:
        self.draws = False  # from `random` or `numpy.random`
        self.calls_libraries = False  # which may draw for it
        self._home = type(bot).__module__.partition(".")[0]
        self._unasked = ("prepare", "__init__") if isinstance(bot, BatchBot) else ()
        self._seen: dict[int, object] = {}
        self._owners: dict[int, Any] = {id(vars(bot)): vars(bot)}  # whose names it may read
        self._names, self._assigned, self._writes = set[str](), set[str](), False
        self._found: list[Variable] = []
        self._held: list[Variable] = []  # by functions: their closures and default arguments
        self._pending: collections.deque[Any] = collections.deque()
        self._visit_class(type(bot))
        self._explore()
        self.draws |= "random" in self._names and id(np) in self._seen
        if needs := getattr(bot, "_needs", None):  # a guest, whose text has told
            self.draws, self.calls_libraries = needs.draws, False
        own = vars(bot)
        if isinstance(bot, BatchBot):
            self._found += [Variable(own, name) for name in sorted(self._assigned)]
        self._found += [
            it
            for it in self._named()
            if (it.owner is not own or isinstance(bot, BatchBot))
            and (it.name in self._assigned or self._is_memory(it.get()))
        ]
        self._found += [it for it in self._held if self._is_memory(it.get())]
        self.variables = list({(id(it.owner), it.name): it for it in self._found}.values())

    def shared_parts(self, value: Any) -> list[Any] | None:
        """What a copy of it would not copy, such as a model. None if it is too large to copy."""
        parts = self._parts(value)
        return parts and [it for it in parts if not self._is_data(it)]

    def is_model(self, value: Any) -> bool:
        """Whether it is or holds something too costly for each entry to load."""
        shared = self.shared_parts(value)
        return shared is None or any(
            it.size > _LARGE if isinstance(it, np.ndarray) else self._is_library(_module_of(it))
            for it in shared
        )

    def _named(self) -> Iterator[Variable]:
        for owner in list(self._owners.values()):
            names = owner if type(owner) is dict else vars(owner)
            yield from (Variable(owner, it) for it in sorted(self._names.intersection(names)))

    def _explore(self) -> None:
        while self._pending:
            while self._pending:
                thing = self._pending.popleft()
                if not isinstance(thing, _SCALARS) and id(thing) not in self._seen:
                    self._seen[id(thing)] = thing
                    self._visit(thing)
            values = (it.get() for it in self._named() if not isinstance(it.owner, type))
            self._pending += (
                it for it in values if not isinstance(it, _SCALARS) and id(it) not in self._seen
            )

    def _visit(self, thing: Any) -> None:
        module = _module_of(thing)
        if isinstance(thing, _WRAPPERS):
            self._pending += gc.get_referents(thing)
        elif isinstance(thing, types.BuiltinMethodType):
            self._pending.append(thing.__self__)
        elif any(thing is it for it in (random, np.random, *_GLOBAL_GENERATORS)):
            self.draws = True
        elif self._is_library(module):
            self.calls_libraries = True
        elif not self._is_own(module):
            if isinstance(thing, _CONTAINERS) and len(self._seen) < _LARGE:
                self._pending += gc.get_referents(thing)[:_LARGE]
            self._pending.append(inspect.getattr_static(thing, "__wrapped__", None))
        elif inspect.ismodule(thing):
            self._owners[id(vars(thing))] = vars(thing)
        elif isinstance(thing, type):
            self._visit_class(thing)
        elif inspect.isfunction(thing):
            self._visit_function(thing)
        elif len(self._seen) < _LARGE:
            self._pending += type(thing), *gc.get_referents(thing)

    def _visit_class(self, kind: type) -> None:
        for base in kind.__mro__:
            if base is kind or self._is_own(base.__module__):
                self._owners[id(base)] = base
                self._pending += (it for at, it in vars(base).items() if at not in self._unasked)
            self.calls_libraries |= self._is_library(base.__module__)

    def _visit_function(self, function: types.FunctionType) -> None:
        self._owners[id(function.__globals__)] = function.__globals__
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        for before, step in itertools.pairwise(_steps(function.__code__)):
            name = step.argval
            if step.opcode in dis.hasname and (before.argval, name) != ("spot", "random"):
                self._names.add(name)
                self._writes |= name in _CHANGING
            self._writes |= step.opname in ("STORE_SUBSCR", "STORE_SLICE", "STORE_ATTR")
            self._writes |= step.opname == "BINARY_OP" and step.argrepr.endswith("=")
            if step.opname == "STORE_ATTR":
                self._assigned.add(name)
            elif step.opname == "STORE_GLOBAL":
                self._found.append(Variable(function.__globals__, name))
            elif step.opname == "STORE_DEREF" and name in cells:
                self._found.append(Variable(cells[name], "cell_contents"))
            elif step.opname == "IMPORT_NAME":  # whatever it imports has not been seen yet
                quiet = name.partition(".")[0] in _QUIET - {"random", "numpy"}
                self.draws |= name in ("random", "numpy.random")
                self.calls_libraries |= not quiet
        held = [Variable(it, "cell_contents") for it in cells.values()]
        for variable in (*held, Variable(function, "__defaults__")):
            self._held.append(variable)
            self._pending.append(variable.get())

    def _is_memory(self, value: Any) -> bool:
        """Memory starts blank, or as a few numbers. Weights and look-up tables never change."""
        parts = self._parts(value) or []
        mutable = [it for it in parts if self._is_data(it) and not isinstance(it, tuple)]
        mutable = [it for it in mutable if not isinstance(it, _SCALARS)]
        if any(isinstance(it, _CONTAINERS[:-1]) and not it for it in mutable):
            return True
        blank = any(isinstance(it, (np.ndarray, *_SCALARS)) and self._is_data(it) for it in parts)
        return self._writes and blank and bool(mutable)

    def _parts(self, value: Any) -> list[Any] | None:
        parts, seen = [value], {id(value)}
        for part in parts:
            for inner in gc.get_referents(part) if self._is_data(part) else ():
                if id(inner) not in seen:
                    seen.add(id(inner))
                    parts.append(inner)
                if len(parts) > _LARGE:
                    return None
        return parts

    def _is_data(self, thing: Any) -> bool:
        if isinstance(thing, np.ndarray):
            first = thing.flat[:_LARGE]
            plain = type(thing) is np.ndarray and thing.flags.writeable and thing.dtype != object
            return bool(plain and (first == first[:1]).all() and (thing == first[:1]).all())
        modules = [base.__module__ for base in type(thing).__mro__]
        plain = all(it in _PLAIN_BASES or self._is_own(it) for it in modules)
        own = self._is_own(modules[0]) and not isinstance(thing, type)
        return isinstance(thing, _SCALARS) or (plain and (own or isinstance(thing, _CONTAINERS)))

    def _is_own(self, module: str) -> bool:
        return module.partition(".")[0] not in _QUIET and not self._is_library(module)

    def _is_library(self, module: str) -> bool:
        top = module.partition(".")[0]
        file = getattr(sys.modules.get(top), "__file__", None) or ""
        installed = "-packages/" in file and top != self._home
        return top not in _QUIET and (installed or top in ("statistics", "tournaments"))


class _Containment(Survey):
    def holds(self, kind: type) -> bool:
        functions = [it for it in self._seen.values() if inspect.isfunction(it)]
        functions = [it for it in functions if self._is_own(_module_of(it))]
        copies = _own_copies(kind)
        if any(_reaches_out(it, copies) for it in functions) or self.calls_libraries:
            return False
        classes = [vars(it) for it in self._owners.values() if isinstance(it, type)]
        own = [it.get(name) for it in classes for name in (*copies, "__annotations__", "_abc_impl")]
        own += [getattr(it, "__dict__", 0) for it in self._seen.values() if type(it) in _WRAPPERS]
        apart = {id(part) for it in own for part in self._parts(it) or ()}
        apart -= {id(it.get()) for it in self._named() if type(it.owner) is dict}
        return all(at in apart or self._never_changes(it) for at, it in self._seen.items())

    def _never_changes(self, thing: Any) -> bool:
        if type(thing) in (list, dict, set, np.ndarray):
            return not self._writes or (type(thing) is np.ndarray and not thing.flags.writeable)
        module = _module_of(thing)
        known = self._is_own(module) or module.partition(".")[0].lstrip("_") in _STATELESS
        return (known and isinstance(thing, _FIXED)) or any(
            thing is it for it in _GLOBAL_GENERATORS
        )


def _reaches_out(function: types.FunctionType, copies: list[str]) -> bool:
    """Whether it may assign to more than `self`, or reach one of the `copies` by its class."""
    steps, cells = list(_steps(function.__code__)), function.__code__.co_freevars
    for first, second, step in zip(steps, steps[1:], steps[2:], strict=False):
        updates = (second.opname, step.opname) == ("COPY", "LOAD_ATTR")  # as in `a.b += 1`
        stores = step.opname == "STORE_ATTR" and second.opname != "SWAP"
        reads = step.opname == "LOAD_ATTR" and step.argval in copies
        if (updates or stores or reads) and "self" not in str(
            (first if updates else second).argval
        ):
            return True
    words = {it.opname for it in steps} | {*(it.argval for it in steps if it.opcode in dis.hasname)}
    rebinds = any(it.opname == "STORE_DEREF" and it.argval in cells for it in steps)
    return bool(words & _WAYS_OUT or rebinds or vars(function) or function.__kwdefaults__)


def is_self_contained(bot: Bot) -> bool:
    """Whether all that it can change is its own instance and the global generators, so that the
    order of its games makes no difference. This errs towards no."""
    return _Containment(object.__new__(type(bot))).holds(type(bot))


def solves(bot: Bot) -> bool:
    """Whether its code names the post-flop solver, which is slow to compile and to call."""
    return not Survey(bot)._names.isdisjoint(("solve", "resolved_mix"))


def _module_of(thing: Any) -> str:
    if inspect.isfunction(thing):
        return str(thing.__globals__.get("__name__"))
    if inspect.ismodule(thing):
        return thing.__name__
    return str((thing if isinstance(thing, type) else type(thing)).__module__)


def _steps(code: types.CodeType) -> Iterator[dis.Instruction]:
    """With those of its comprehensions and inner functions."""
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _steps(inner)
