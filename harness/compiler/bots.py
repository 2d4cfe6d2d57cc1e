"""Compiles a bot class's own methods into seat functions."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.errors import NumbaWarning
from numba.extending import overload

from evaluator.support.cache import fingerprint
from evaluator.support.fragments import fragment_options
from evaluator.support.jit import cached
from harness.bot.base import Bot, listens
from harness.compiler.diagnosis import Diagnosis
from harness.compiler.reach import digest_of, function_in, is_authors
from harness.compiler.state import State
from harness.compiler.structs import new_struct, retyper
from harness.compiler.translation import Translator
from harness.compiler.views import ACTION, as_result, as_spot, as_word
from harness.engine.asking import DONE
from harness.engine.calls import seat_address
from harness.engine.table import player_at
from harness.rules.hand import PUBLIC_AT

# numba frees machine code with its dispatcher, so each is kept for the life of the process.
_compiled: dict[str, list[Any]] = {}


def compile_bot(bot_class: type[Bot], state: State) -> tuple[int, int]:
    """The addresses of `act` and `hand_ended`, the latter 0 if the bot has none."""
    members = _members(bot_class)
    version = digest_of(members, state.places, fingerprint(__name__), fingerprint("evaluator"))
    diagnosis = Diagnosis(bot_class)
    with warnings.catch_warnings(), diagnosis.explaining():
        warnings.simplefilter("ignore", NumbaWarning)
        functions = _compiled.get(version) or _seat_functions(
            bot_class, members, state, Translator(version, diagnosis)
        )
        addresses = [seat_address(function) for function in functions]
    _compiled[version] = functions
    return addresses[0], addresses[1] if listens(bot_class) else 0


def _members(bot_class: type[Bot]) -> dict[str, Any]:
    """The author's methods and properties. Only those that play reaches are ever compiled."""
    return {
        name: member
        for name, member in inspect.getmembers_static(bot_class)
        if is_authors(function_in(member)) and name != "prepare" and not name.startswith("__")
    }


def _seat_functions(
    bot_class: type[Bot], members: dict[str, Any], state: State, translator: Translator
) -> list[Any]:
    version = translator.version
    methods = {name: translator.member(member) for name, member in members.items()}
    name = f"{bot_class.__name__}_{version}"
    as_bot = retyper(new_struct(name, state.places, methods, translator.options, state.refusals))

    def act(table: int, player: int) -> int:
        return _reply(as_bot(player_at(player).state).act(as_spot(table + PUBLIC_AT)))

    def hand_ended(table: int, player: int) -> int:
        as_bot(player_at(player).state).hand_ended(as_result(table + PUBLIC_AT))
        return DONE

    functions: list[Callable[..., int]] = [act, hand_ended] if listens(bot_class) else [act]
    for function in functions:
        # Machine code is linked by name, so two bots must never share one.
        function.__qualname__ = f"{name}.{function.__name__}"
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return [cached(function, lambda: version, **options) for function in functions]


def _reply(returned: Any) -> int:
    """The code of an action, or 0 for anything else."""
    raise NotImplementedError


@overload(_reply, jit_options=fragment_options({"forceinline": True}), strict=False)  # type: ignore[untyped-decorator]
def _reply_by_type(returned: Any) -> Any:
    if returned == ACTION:
        return lambda returned: as_word(returned)
    if returned == types.Optional(ACTION):
        return lambda returned: 0 if returned is None else as_word(returned.with_note(""))
    return lambda returned: 0
