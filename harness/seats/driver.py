"""What the lineup needs from each kind of bot."""

import signal
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from harness.bot.base import Bot
from harness.engine.faults import EXCEPTION, NO_ACTION, SeatError, Strike, failure
from harness.engine.table import Player, Table


@dataclass
class Context:
    """What all the seats of a lineup share on the Python side."""

    table: Table
    supervised: bool = False  # by a parent process, which counts strikes
    payouts: tuple[float, ...] = ()
    # What went wrong in a Python seat, kept until the engine reports the fault.
    error: BaseException | None = None
    # The notes of this hand by their place among its actions; None unless hands are recorded.
    notes: dict[int, str] | None = None
    keep_alive: list[object] = field(default_factory=list)

    def caught(self, error: BaseException) -> int:
        """The reply for a bot that raised. Only the user's own Ctrl-C is not the bot's fault."""
        if isinstance(error, KeyboardInterrupt) and self.interruptible:
            raise error
        if isinstance(error, Strike) and self.supervised:
            raise error
        self.error = error
        return failure(EXCEPTION)

    def no_action(self, returned: object) -> int:
        shown = repr(returned) if isinstance(returned, str | float | int | None) else None
        what = shown[:60] if shown else f"a {type(returned).__name__}"
        self.error = SeatError("no action", f"act returned {what}, not an Action")
        return failure(NO_ACTION)

    def hold(self, function: object) -> int:
        """The address by which a kernel may call `function` for as long as the lineup lives."""
        self.keep_alive.append(function)
        return id(function)

    @property
    def interruptible(self) -> bool:
        return signal.getsignal(signal.SIGINT) is not signal.SIG_IGN


class Driver(ABC):
    """Runs every entry of one bot."""

    @abstractmethod
    def equip(self, player: Player) -> None:
        """Set an entry's `renew`, `act`, `hand_ended` and `state`."""

    def error_of(self, player: Player, public: bytes) -> BaseException | None:
        """What compiled code has just raised. Python seats leave theirs in the context."""
        return None

    def close(self) -> None:  # noqa: B027
        """End any processes that it has started."""


class RemoteBot(Bot):
    """A bot that plays from another process, and so brings its own kind of driver."""

    @abstractmethod
    def driver(self, context: Context, plain: bool) -> Driver: ...
