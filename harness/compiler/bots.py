"""Compiles a bot class's own methods into seat functions."""

import inspect
import random
import warnings
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.errors import NumbaWarning

from evaluator.jit.cache import fingerprint
from evaluator.jit.kernels import cached, fragment
from evaluator.rules.hand import PUBLIC_AT
from harness.bot.base import HOOKS, Bot, call_hook, hooks_of, listens
from harness.compiler import states  # noqa: F401 (it teaches numba `HandState`)
from harness.compiler.diagnosis import Unseeded, explaining
from harness.compiler.reach import digest_of, function_in, is_authors, names_in, used_from
from harness.compiler.state import State
from harness.compiler.structs import compile_as, jitted_only, new_struct, retyper
from harness.compiler.views import ACTION, as_result, as_spot, as_view, as_word
from harness.engine.asking import DONE
from harness.engine.calls import seat_address
from harness.engine.table import player_at, table_at

_DEEPEST_MODULE = 4  # as in package.sub.module.helper(); it also ends a cycle of imports

# numba frees machine code with its dispatcher, so each is kept for the life of the process.
_compiled: dict[str, list[Any]] = {}


class Translator:
    """Copies a bot's functions for numba, so that the plain helpers which they call compile too."""

    def __init__(self, version: str, pipeline: type) -> None:
        self.version = version
        self.options: dict[str, Any] = {"boundscheck": True, "pipeline_class": pipeline}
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


def compile_bot(state: State) -> dict[str, int]:
    """The address of `act`, and of `hand_ended` and `on_hook` or 0 where the bot has none."""
    members = {prefix: _members(it) for prefix, it in state.classes.items()}
    version = digest_of(members, state.places, fingerprint(__name__), fingerprint("evaluator"))
    quietly = warnings.catch_warnings(action="ignore", category=NumbaWarning)
    with quietly, explaining(state.classes[""]) as pipeline:
        translator = Translator(version, pipeline)
        functions = _compiled.get(version) or _seat_functions(members, state, translator)
        addresses = {function.__name__: seat_address(function) for function in functions}
    _compiled[version] = functions
    return {"hand_ended": 0, "on_hook": 0} | addresses


def _members(bot_class: type[Bot]) -> dict[str, Any]:
    """The author's methods and properties. Only those that play reaches are ever compiled."""
    return {
        name: member
        for name, member in inspect.getmembers_static(bot_class)
        if is_authors(function_in(member)) and name != "prepare" and not name.startswith("__")
    }


def _retyper(prefix: str, members: dict[str, Any], state: State, translator: Translator) -> Any:
    """Gives an address the type of the bot at `prefix`. A held bot lies in its holder's block."""

    def own(named: dict[str, Any]) -> dict[str, Any]:
        inside = {name[len(prefix) :]: it for name, it in named.items() if name.startswith(prefix)}
        return {name: it for name, it in inside.items() if name and "." not in name.rstrip(".")}

    methods = {name: getattr(Bot, name) for name in HOOKS.values()}
    methods |= {name: translator.member(member) for name, member in members[prefix].items()}
    for held in own(members):
        methods[held[:-1]] = _held(_retyper(prefix + held, members, state, translator))
    number = list(members).index(prefix)
    name = f"{state.classes[prefix].__name__}_{translator.version}{f'_{number}' * (number > 0)}"
    struct = new_struct(name, own(state.places), methods, translator.options, own(state.refusals))
    return retyper(struct)


def _held(as_held: Any) -> property:
    return property(lambda holder: as_held(holder))


def _seat_functions(members: dict[str, Any], state: State, translator: Translator) -> list[Any]:
    bot_class, version = state.classes[""], translator.version
    name, as_bot = f"{bot_class.__name__}_{version}", _retyper("", members, state, translator)

    def act(table: int, player: int) -> int:
        return _reply(as_bot(player_at(player).state).act(as_spot(table + PUBLIC_AT)))

    def hand_ended(table: int, player: int) -> int:
        as_bot(player_at(player).state).hand_ended(as_result(table + PUBLIC_AT))
        return DONE

    def on_hook(table: int, player: int) -> int:
        call_hook(as_bot(player_at(player).state), table_at(table).hook, as_view(table + PUBLIC_AT))
        return DONE

    functions: list[Callable[..., int]] = [act]
    functions += [hand_ended] * listens(bot_class) + [on_hook] * bool(hooks_of(bot_class))
    for function in functions:
        # Machine code is linked by name, so two bots must never share one.
        function.__qualname__ = f"{name}.{function.__name__}"
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return [cached(function, lambda: version, **options) for function in functions]


@jitted_only
def _reply(returned: Any) -> Any:
    """The code of an action, or 0 for anything else."""
    if returned == ACTION:
        return lambda returned: as_word(returned)
    if returned == types.Optional(ACTION):
        return lambda returned: 0 if returned is None else as_word(returned.with_note(""))
    return lambda returned: 0


compile_as(call_hook, call_hook)
