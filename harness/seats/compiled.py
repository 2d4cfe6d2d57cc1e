"""The driver of a `@compiled` bot. Its decisions never leave machine code."""

import contextlib
import ctypes
import functools
import io
import pickle
import struct
from collections.abc import Iterator
from typing import Any, Self, cast

import numpy as np
import psutil

from evaluator.jit.kernels import kernel
from evaluator.jit.records import copy_bytes, layout, new_record, reader
from evaluator.jit.streams import STEP
from evaluator.rules.actions import Action, Kind
from evaluator.rules.chance import random_stream
from harness.bot.base import Bot, arguments_of, call_hook, hooks_of
from harness.bot.fields import Extras
from harness.bot.spot import Spot
from harness.bot.view import HandResult, HandView
from harness.compiler.bots import compile_bot
from harness.compiler.state import State
from harness.engine.asking import DONE, tell_python
from harness.engine.calls import seat_address
from harness.engine.table import Player, player_at, table_at
from harness.seats.driver import HOOK, Context, Driver


class FreshState:
    """Lies just before each entry's state, and says how to make that state new."""

    address: int
    size: int
    twin: int  # id() of a Python function that makes this entry's calls, once it is needed


fresh_state_at = reader(FreshState)
_FRESH_STATE_BYTES = layout(FreshState).itemsize
_MOST_LEAKED_BYTES = 16_000_000  # in one batch
# The start of numba's record of an exception: where a pickle of it lies, and how long that is.
_RAISED = struct.Struct("Pi")


@kernel
def _renew(table: int, player: int) -> int:
    state = player_at(player).state
    fresh = fresh_state_at(state - _FRESH_STATE_BYTES)
    copy_bytes(state, fresh.address, fresh.size)
    return DONE


@kernel
def _call_twin(table: int, player: int) -> int:
    twin = fresh_state_at(player_at(player).state - _FRESH_STATE_BYTES).twin
    return tell_python(twin, table_at(table))


class CompiledDriver(Driver):
    """numba does not free what a function has allocated when it raises. So a bot whose exceptions
    leak goes on as plain Python, which decides the same."""

    def __init__(self, bot: Bot, context: Context) -> None:
        super().__init__(context)
        self._bot, self._state = bot, State.of(bot)
        self._fresh = np.frombuffer(self._state.fresh, np.uint8)
        shape = *self._state.classes.items(), *self._state.places.items()
        if shape not in context.compiled:
            context.compiled[shape] = compile_bot(self._state)
        self._functions = context.compiled[shape]
        self._fields = self._functions | {
            "renew": seat_address(_renew),
            "hooks": hooks_of(type(bot)),
        }
        fresh = [self._fresh.ctypes.data, self._state.changing, 0]
        self._block = np.concatenate([fresh, self._fresh.view(np.int64)])
        self._explained: dict[int, BaseException] = {}
        self._entries: list[tuple[Player, Any]] = []
        self._process, self._memory = psutil.Process(), 0

    def for_lane(self, context: Context) -> Self:
        other = super().for_lane(context)
        other._explained, other._entries = {}, []
        return other

    def equip(self, player: Player) -> None:
        self._entries.append((player, block := self._block.copy()))
        state = block.ctypes.data + _FRESH_STATE_BYTES
        for name, value in (self._fields | {"state": state}).items():
            cast(Any, player)[name] = value  # ten times as quick as by attribute

    def start_batch(self) -> None:
        if self._explained:  # a bot that has never raised has leaked nothing
            self._memory = self._process.memory_info().vms

    def error_of(self, player: Player, public: bytes) -> BaseException:
        leaked = self._process.memory_info().vms - self._memory if self._explained else 0
        record = ctypes.string_at(int(self._context.table.fault_error), _RAISED.size)
        raised, size = _RAISED.unpack(record)
        if raised not in self._explained:
            kind, arguments, *_ = pickle.loads(ctypes.string_at(raised, size))
            error = (kind or Exception)(*(it for it in arguments or () if isinstance(it, str)))
            self._explained[raised] = self._with_traceback(error, player, public)
            self._memory = self._process.memory_info().vms - leaked
        if leaked > _MOST_LEAKED_BYTES:
            self._go_plain()
        return self._explained[raised]

    def _with_traceback(self, error: BaseException, player: Player, public: bytes) -> BaseException:
        """Machine code has no traceback, so the plain class is asked the same thing."""
        table = self._context.table
        # The decision's first number is not known, only its last, so a second try starts there.
        for stream in (int(player.stream) - int(STEP), int(player.stream)):
            table.called = player.bot
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    twin = type(self._bot)(**arguments_of(self._bot))
                    self._ask(twin, player, public, random_stream(stream % 2**64))
            except Exception as again:
                if type(again) is type(error):
                    return again
            finally:
                table.called = -1
        return error

    def _ask(self, twin: Bot, player: Player, public: bytes, numbers: Iterator[float]) -> object:
        """What a plain instance answers, once it has this entry's state."""
        self._state.copy_into(twin, ctypes.string_at(int(player.state), self._state.changing))
        extras = Extras(numbers, self._context.payouts)
        if hook := self._context.words[HOOK]:
            call_hook(twin, hook, HandView._of(public, extras))
        elif self._context.table.hand.waiting:
            return twin.act(Spot._of(public, extras))
        else:
            twin.hand_ended(HandResult._of(public, extras))
        return Action(Kind(DONE))

    def _go_plain(self) -> None:
        context, twin = self._context, type(self._bot)(**arguments_of(self._bot))

        def call(player: Player, public: bytes) -> int:
            try:
                return context.reply_for(self._ask(twin, player, public, _numbers_of(player)))
            except BaseException as error:
                return context.caught(error)
            finally:
                state = self._state.changed_in(twin)
                ctypes.memmove(int(player.state), state, len(state))

        for player, block in self._entries:
            new_record(FreshState, block).twin = context.hold(functools.partial(call, player))
        for name, compiled in self._functions.items():
            functions = context.players[name]
            functions[(functions == compiled) & (functions != 0)] = seat_address(_call_twin)


def _numbers_of(player: Player) -> Iterator[float]:
    """An entry's own stream, which moves on as it does in machine code."""
    while True:
        number, player.stream = float(player.next_number), (int(player.stream) + int(STEP)) % 2**64
        player.next_number = next(random_stream(player.stream))
        yield number
