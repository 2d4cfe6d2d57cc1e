"""A child process, however it was started: weighing it, saying how it ended, and ending it."""

import contextlib
import itertools
import os
import re
import signal
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from harness.engine.faults import Strike

TRIPWIRE = signal.SIGIO  # ends a child whose bot has closed descriptors that were not its own

_GRACE_SECONDS = 0.25  # to end by itself, once its links are closed
_LOOKS_PER_CENSUS = 10  # finding a process's descendants costs far more than weighing them
SENT_BY_OTHERS = (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP)
_IN_MEMORY = re.compile(r"/memfd:|/dev/shm/.* \(deleted\)$", re.DOTALL)
_MAPPED = re.compile(rb"^RssShmem:\s*(\d+)", re.MULTILINE)  # which is resident already

# Waits for up to so many seconds, and gives the exit status, or None while the process runs.
Status = Callable[[float], int | None]


@dataclass
class Supervision:
    """What this process's supervisor, if it has one, asks of it."""

    supervised: bool = False  # then its process group is killed when it ends, children and all
    memory_limit: float = 0.0  # gigabytes for each child with its descendants; 0 is none
    weighed_since: float = 0.0  # when the games began that have passed a memory limit before


supervision = Supervision()


class Process:
    """It ends with all that it has started at `end()`, or else when this object or its owner goes.

    `links` are closed to ask it to end, and `last` once it has.
    """

    def __init__(self, pid: int, status: Status, links: list[int], last: list[int]) -> None:
        self.pid, self.status, self.links = pid, status, links
        self._self = _for_each([pid], psutil.Process)  # empty if it has gone already
        self._family, self._looks = self._self, 0
        self.end = weakref.finalize(self, _end, os.getpid(), self._self, status, links, last)

    def memory(self, *, with_descendants: bool) -> int:
        """The bytes that it holds."""
        if with_descendants and self._looks % _LOOKS_PER_CENSUS == 0:
            self._family = _with_descendants(self._self)
        self._looks += 1
        return sum(_for_each(self._family, weight))

    def signal(self, number: int) -> None:
        _for_each(self._self, lambda it: it.send_signal(number))

    def crash(self) -> Strike:
        """The strike for a process that has hung up."""
        status = self.status(1.0)
        if status is None or status == -TRIPWIRE:
            how = "closed its connection"
        elif status < 0:
            how = f"was ended by signal {-status} ({signal.strsignal(-status)})"
        else:
            how = f"exited with status {status}"
        return Strike("crash", f"its process {how}", status not in SENT_BY_OTHERS)


def weight(process: Any) -> int:
    """The bytes that it has resident, and those of the nameless files that it keeps in memory."""
    resident, files = int(process.memory_info().rss), dict[int, int]()
    with contextlib.suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as descriptors:
        for it in descriptors:
            with contextlib.suppress(OSError):
                if _IN_MEMORY.match(os.readlink(it)):  # noqa: PTH115
                    files[it.stat().st_ino] = 512 * it.stat().st_blocks
        if files and (mapped := _MAPPED.search(Path(f"/proc/{process.pid}/status").read_bytes())):
            return resident + max(sum(files.values()) - 1024 * int(mapped[1]), 0)
    return resident


def end_descendants() -> None:
    """Of this process. One that has left its process group would otherwise outlive it."""
    _for_each(_with_descendants([psutil.Process()])[1:], psutil.Process.kill)


def close_all(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


@contextlib.contextmanager
def on_failure(clean_up: Callable[[], object]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        clean_up()
        raise


@contextlib.contextmanager
def handling_interrupts(handler: Callable[[int, Any], object]) -> Iterator[None]:
    """Ctrl-C and SIGTERM call `handler` in this block, if this is the main thread."""
    main = threading.current_thread() is threading.main_thread()
    before = {it: signal.signal(it, handler) for it in (signal.SIGINT, signal.SIGTERM) if main}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def _for_each(processes: list[Any], call: Callable[[Any], Any]) -> list[Any]:
    """The results for those that can still be reached."""
    results = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            results.append(call(process))
    return results


def _with_descendants(processes: list[Any]) -> list[Any]:
    children = _for_each(processes, lambda it: it.children(recursive=True))
    return [*processes, *itertools.chain(*children)]


def _stopped_with_descendants(processes: list[Any]) -> list[Any]:
    """Stopped, so that none can start another between this census and its end."""
    stopped, found = list[Any](), processes
    while new := [process for process in found if process not in stopped]:
        _for_each(new, psutil.Process.suspend)
        stopped, found = stopped + new, _with_descendants(processes)
    return stopped


def _end(owner: int, own: list[Any], status: Status, links: list[int], last: list[int]) -> None:
    if os.getpid() != owner:
        return  # a forked child's copy of its sibling
    family = _with_descendants(own)  # now, since orphans cannot be found
    close_all(links)
    if status(_GRACE_SECONDS if links else 0) is None:
        family += _stopped_with_descendants(own)
    for process in own:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)  # if it leads a group
    _for_each(family, psutil.Process.kill)
    status(5.0)
    close_all(last)
