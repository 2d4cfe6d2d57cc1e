"""What every parent needs of a child that runs bots: to see its table, weigh it, and end it."""

import contextlib
import os
import signal
from typing import Any

import psutil

from harness.native.records import layout, new_record
from harness.table import Table

TRIPWIRE = signal.SIGIO  # ends a child whose bot has closed descriptors that were not its own


def shared_table(context: Any) -> tuple[Any, Any]:
    """(memory for the child's lineup, the table in it as the parent sees it)."""
    memory = context.RawArray("q", layout(Table).itemsize // 8)
    table = new_record(Table, memory)
    table.called = -1
    return memory, table


class MemoryLimit:
    """Make it as the child starts. A fork begins with its parent's pages, which do not count."""

    def __init__(self, gigabytes: float, context: Any) -> None:
        self._gigabytes = gigabytes
        forks = context.get_start_method() == "fork"
        self._inherited = psutil.Process().memory_info().rss if forks else 0
        self.cause = f"used more than the memory_limit of {gigabytes:g} GB"

    def is_passed_by(self, process: Any) -> bool:
        with contextlib.suppress(psutil.Error):
            used: int = psutil.Process(process.pid).memory_info().rss - self._inherited
            return 0 < self._gigabytes * 1e9 < used
        return False


def how_it_ended(process: Any) -> str:
    """The cause of a crash, for a child whose connection has closed."""
    process.join(1.0)
    status = process.exitcode
    if status is None or status == -TRIPWIRE:
        return "its process closed the connection to the run"
    if status < 0:
        return f"its process was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"its process exited with status {status}"


def end_with_all_it_started(process: Any) -> None:
    """The child leads a process group, but what it started may have left that."""
    strays: list[psutil.Process] = []
    with contextlib.suppress(psutil.Error):
        strays = psutil.Process(process.pid).children(recursive=True) if process.is_alive() else []
    with contextlib.suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    for stray in strays:
        with contextlib.suppress(psutil.Error):
            stray.kill()
    process.join()
