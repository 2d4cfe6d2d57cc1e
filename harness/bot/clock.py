"""What does not count against the time limit: a bot's one-time work, and compiling."""

import contextlib
from collections.abc import Iterator
from typing import Any

from numba.core import event

tables: list[Any] = []  # the engine's table of this process's latest lineup


@contextlib.contextmanager
def off_the_clock() -> Iterator[None]:
    """The time limit does not apply in this block: load a model or run a solver here."""
    paused = list(tables)
    for table in paused:
        table.off_the_clock += 1
    try:
        yield
    finally:
        for table in paused:
            table.off_the_clock -= 1


class _WhileCompiling(event.Listener):  # type: ignore[misc]
    """A plain bot's first `spot.equity()` may compile a kernel, as may its author's own @njit."""

    def __init__(self) -> None:
        self._pauses: list[contextlib.ExitStack] = []

    def on_start(self, _: Any) -> None:
        self._pauses.append(pause := contextlib.ExitStack())
        pause.enter_context(off_the_clock())

    def on_end(self, _: Any) -> None:
        if self._pauses:
            self._pauses.pop().close()


event.register("numba:compiler_lock", _WhileCompiling())
