"""What does not count against the time limit: a bot's one-time work, and compiling."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from numba.core import event

from evaluator.jit.cache import OUR_PACKAGES

tables: list[Any] = []  # the engine's table of this process's latest lineup
waiting_call: ContextVar[Any] = ContextVar("waiting_call", default=None)  # it has its own clock


@dataclass
class TimeLimit:
    """This process's, for the calls that keep their own time. A supervisor times all others."""

    seconds: float = 0.0  # 0 is none
    bank: float = 0.0
    excused: float = 0.0  # all the seconds so far that were off the clock
    strict: bool = False  # a user's bot may stop the clock only while it loads
    on_overrun: Callable[[int], None] = lambda bot: None  # which is told the late bot's place


limit = TimeLimit()


def take_a_step() -> None:
    """Start the supervisor's stopwatch afresh."""
    for table in tables:
        table.steps += 1


def off_the_clock() -> contextlib.AbstractContextManager[None]:
    """The time limit does not apply in this block: load a model or run a solver here.

    In a sandbox or a ladder, that holds only while the bot is being loaded.
    """
    caller = str(sys._getframe(1).f_globals.get("__name__"))
    return _paused(ours=caller.partition(".")[0] in OUR_PACKAGES)


@contextlib.contextmanager
def _paused(ours: bool) -> Iterator[None]:
    if limit.strict and not ours and not any(table.loading for table in tables):
        yield
        return
    paused = [*tables, call] if (call := waiting_call.get()) else list(tables)
    started, excused = time.monotonic(), limit.excused
    for table in paused:
        table.off_the_clock += 1
    if call:
        call.excused = True
    try:
        yield
    finally:
        for table in paused:
            table.off_the_clock -= 1
        limit.excused = max(limit.excused, excused + time.monotonic() - started)


class WhileCompiling(event.Listener):  # type: ignore[misc]
    """From now on, numba compiles only inside a new `block()`."""

    def __init__(self, block: Callable[[], contextlib.AbstractContextManager[None]]) -> None:
        self._block, self._open = block, list[contextlib.ExitStack]()
        event.register("numba:compiler_lock", self)

    def on_start(self, _: Any) -> None:
        self._open.append(stack := contextlib.ExitStack())
        stack.enter_context(self._block())

    def on_end(self, _: Any) -> None:
        if self._open:
            self._open.pop().close()


# A plain bot's first `spot.equity()` may compile a kernel, as may its author's own @njit.
WhileCompiling(off_the_clock)
