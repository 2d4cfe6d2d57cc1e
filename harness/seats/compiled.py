"""The driver of a `@compiled` bot. Its decisions never leave machine code."""

import contextlib
import ctypes
import io
import pickle

import numpy as np

from evaluator.support.jit import kernel
from evaluator.support.records import copy_bytes, layout, reader
from evaluator.support.streams import STEP
from harness.bot.base import Bot, arguments_of
from harness.bot.fields import Extras
from harness.bot.spot import Spot
from harness.bot.view import HandResult
from harness.compiler.bots import compile_bot
from harness.compiler.state import State
from harness.engine.asking import DONE
from harness.engine.calls import seat_address
from harness.engine.table import Player, player_at
from harness.rules.chance import random_stream
from harness.seats.driver import Context, Driver


class FreshState:
    """Lies just before each entry's state, and says how to make that state new."""

    address: int
    size: int


fresh_state_at = reader(FreshState)
_FRESH_STATE_BYTES = layout(FreshState).itemsize


class _Account(ctypes.Structure):
    """The start of numba's record of a raised exception: a pickle of its class and arguments."""

    _fields_ = (("pickle", ctypes.c_void_p), ("size", ctypes.c_int32))


@kernel
def _renew(table: int, player: int) -> int:
    state = player_at(player).state
    fresh = fresh_state_at(state - _FRESH_STATE_BYTES)
    copy_bytes(state, fresh.address, fresh.size)
    return DONE


class CompiledDriver(Driver):
    def __init__(self, bot: Bot, context: Context) -> None:
        self._bot, self._context = bot, context
        self._state = State.of(bot)
        self._fresh = np.frombuffer(self._state.fresh, np.uint8)
        self._act, self._hand_ended = compile_bot(type(bot), self._state)
        self._renew = seat_address(_renew)
        self._explained: dict[int, BaseException] = {}

    def equip(self, player: Player) -> None:
        fresh = np.array([self._fresh.ctypes.data, self._state.changing], np.int64)
        block = np.concatenate([fresh, self._fresh.view(np.int64)])
        self._context.hold(block)
        player.state = block.ctypes.data + _FRESH_STATE_BYTES
        player.renew, player.act, player.hand_ended = self._renew, self._act, self._hand_ended

    def error_of(self, player: Player, public: bytes) -> BaseException:
        account = _Account.from_address(int(self._context.table.fault_error))
        if account.pickle not in self._explained:
            kind, arguments, *_ = pickle.loads(ctypes.string_at(account.pickle, account.size))
            error = (kind or Exception)(*(it for it in arguments or () if isinstance(it, str)))
            self._explained[account.pickle] = self._with_traceback(error, player, public)
        return self._explained[account.pickle]

    def _with_traceback(self, error: BaseException, player: Player, public: bytes) -> BaseException:
        """Machine code has no traceback, so the plain class is asked the same thing."""
        table = self._context.table
        # The decision's first number is not known, only its last, so a second try starts there.
        for stream in (int(player.stream) - int(STEP), int(player.stream)):
            extras = Extras(random_stream(stream % 2**64), self._context.payouts)
            table.called = player.bot
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    twin = type(self._bot)(**arguments_of(self._bot))
                    state = ctypes.string_at(int(player.state), len(self._state.fresh))
                    self._state.copy_into(twin, state)
                    if table.hand.waiting:
                        twin.act(Spot._of(public, extras))
                    else:
                        twin.hand_ended(HandResult._of(public, extras))
            except Exception as again:
                if type(again) is type(error):
                    return again
            finally:
                table.called = -1
        return error
