"""Copies a bot's functions for numba, so that the plain helpers which they call compile too."""

import inspect
import random
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from evaluator.jit.kernels import fragment
from harness.compiler.diagnosis import Diagnosis, Unseeded
from harness.compiler.reach import function_in, is_authors, names_in, used_from

_DEEPEST_MODULE = 4  # as in package.sub.module.helper(); it also ends a cycle of imports


class Translator:
    def __init__(self, version: str, diagnosis: Diagnosis) -> None:
        self.version = version
        self.options: dict[str, Any] = {"boundscheck": True, "pipeline_class": diagnosis.pipeline()}
        self._helpers: dict[Any, Any] = {}

    def member(self, member: Any) -> Any:
        """A class's member as a function or property that takes the bot first."""
        helper = self._helper(function_in(member))
        if isinstance(member, staticmethod):
            return lambda _, *arguments: helper(*arguments)
        return property(helper.py_func) if isinstance(member, property) else helper.py_func

    def _helper(self, function: Any) -> Any:
        if function in self._helpers:
            return self._helpers[function]
        names, closure = names_in(function.__code__), function.__closure__ or ()
        namespace = {"__name__": __name__, "__builtins__": function.__builtins__}
        cells = tuple(CellType() for _ in closure)
        copy = FunctionType(function.__code__, namespace, None, function.__defaults__, cells)
        # Machine code is linked by name, so no two functions may share one.
        copy.__qualname__ = f"{function.__qualname__}_{self.version}_{len(self._helpers)}"
        self._helpers[function] = fragment(copy, **self.options)
        for name, value in used_from(function.__globals__, names).items():
            namespace[name] = self._value(value, names)
        for cell, original in zip(cells, closure, strict=True):
            cell.cell_contents = self._value(original.cell_contents, names)
        return self._helpers[function]

    def _value(self, value: Any, names: list[str], depth: int = 0) -> Any:
        owner = getattr(value, "__self__", None)
        if value is random or value is np.random:
            return Unseeded()
        if isinstance(owner, random.Random | np.random.RandomState):
            return Unseeded()
        if not inspect.ismodule(value):
            return self._helper(function_in(value)) if is_authors(function_in(value)) else value
        if depth == _DEEPEST_MODULE or not (is_authors(value) or "random" in names):
            return value
        module = ModuleType(value.__name__)
        for name, inner in used_from(vars(value), names).items():
            setattr(module, name, self._value(inner, names, depth + 1))
        return module
