"""What the lineup needs from each kind of bot."""

import ctypes
import functools
import signal
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from evaluator.support.records import offset, record_address
from harness.bot.base import Bot
from harness.bot.spot import check_mix
from harness.engine.asking import mix_reply
from harness.engine.faults import EXCEPTION, NO_ACTION, SeatError, Strike, failure
from harness.engine.table import Player, Table
from harness.rules.actions import MIX, Action

Callback = Callable[[Any], int]  # what a kernel calls, for a seat's reply


@dataclass
class Context:
    """What all the seats of a lineup share on the Python side."""

    table: Table
    players: Any
    supervised: bool = False  # by a parent process, which counts strikes
    payouts: tuple[float, ...] = ()
    # What went wrong in a Python seat, kept until the engine reports the fault.
    error: BaseException | None = None
    # The notes of this hand by their place among its actions; None unless hands are recorded.
    notes: dict[int, str] | None = None
    bot: int = 0  # the index of the one that is being seated
    callbacks: list[tuple[int, object, str, Callback]] = field(default_factory=list)
    keep_alive: list[object] = field(default_factory=list)

    def caught(self, error: BaseException) -> int:
        """The reply for a bot that raised. Only the user's own Ctrl-C is not the bot's fault."""
        if isinstance(error, KeyboardInterrupt) and self.interruptible:
            raise error
        if isinstance(error, Strike) and self.supervised:
            raise error
        self.error = error
        return failure(EXCEPTION)

    def reply_for(self, action: object) -> int:
        """For whatever a Python bot has returned: also a mix, a note, or no action at all."""
        table = self.table
        if not isinstance(action, Action):
            shown = repr(action) if isinstance(action, str | float | int | None) else None
            what = shown[:60] if shown else f"a {type(action).__name__}"
            self.error = SeatError("no action", f"act returned {what}, not an Action")
            return failure(NO_ACTION)
        if self.notes is not None and action.note:
            self.notes[int(table.hand.actions_dropped + table.hand.action_count)] = action.note
        if action.kind != MIX:
            return action._code
        actions, chances = [it for it, _ in action.choices], [it for _, it in action.choices]
        check_mix(actions, chances)
        if any(choice.kind == MIX for choice in actions):
            raise ValueError("a mix cannot hold another mix")
        offered_actions, offered_chances = self._offered
        offered_actions[: len(actions)] = [choice._code for choice in actions]
        offered_chances[: len(actions)] = chances
        return mix_reply(0, len(actions))

    @functools.cached_property
    def hook(self) -> ctypes.c_int64:
        """The table's field of that name, where it is quick to read."""
        return ctypes.c_int64.from_address(record_address(self.table) + offset(Table, "hook"))

    @functools.cached_property
    def _offered(self) -> tuple[Any, Any]:
        return self.table.offered_action, self.table.offered_chance

    def hold(self, function: object) -> int:
        """The address by which a kernel may call `function` for as long as the lineup lives."""
        self.keep_alive.append(function)
        return id(function)

    def call_back(self, record: object, **functions: Callback) -> None:
        """Put the address of each function that runs the bot in the record's field of that name."""
        for name, function in functions.items():
            self.callbacks.append((self.bot, record, name, function))
            setattr(record, name, id(function))

    @property
    def interruptible(self) -> bool:
        return signal.getsignal(signal.SIGINT) is not signal.SIG_IGN


class Driver(ABC):
    """Runs every entry of one bot."""

    @abstractmethod
    def equip(self, player: Player) -> None:
        """Set an entry's `renew`, `act`, `hand_ended`, `on_hook`, `hooks` and `state`."""

    def error_of(self, player: Player, public: bytes) -> BaseException | None:
        """What compiled code has just raised. Python seats leave theirs in the context."""
        return None

    def start_batch(self) -> None:  # noqa: B027
        """Some games are about to be played."""

    def close(self) -> None:  # noqa: B027
        """End any processes that it has started."""


class RemoteBot(Bot):
    """A bot that plays from another process, and so brings its own kind of driver."""

    @abstractmethod
    def driver(self, context: Context, plain: bool) -> Driver: ...
