"""Child processes: starting one, weighing it, and making sure that it ends."""

import contextlib
import fcntl
import os
import resource
import signal
import subprocess
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import psutil

from harness.faults import Strike

_GRACE_SECONDS = 0.25  # to end by itself, once its input is closed
_LOOKS_PER_CENSUS = 10  # finding a process's descendants costs far more than weighing them
_MOST_DESCRIPTORS = 65_536
_SENT_BY_OTHERS = (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP)

# Waits for up to so many seconds, and gives the exit status, or None while the process runs.
Status = Callable[[float], int | None]


@dataclass
class Supervision:
    """What holds for the children of this process."""

    in_worker: bool = False  # then its process group is killed when it ends, and they with it
    memory_limit: float = 0.0  # gigabytes for each child with its descendants; 0 is none


supervision = Supervision()


class Process:
    """It is ended by `end()`, or else when this object or its owner goes.

    `links` are closed to ask it to end, and `last` once it has.
    """

    def __init__(self, pid: int, status: Status, links: list[int], last: list[int]) -> None:
        self.status, self.links = status, links
        self._self: list[Any] = []
        with contextlib.suppress(psutil.Error):
            self._self.append(psutil.Process(pid))
        self._family, self._looks = self._self, 0
        self.end = weakref.finalize(self, _end, os.getpid(), self._self, status, links, last)

    def weigh(self, certain: bool) -> None:
        """Raise a strike if it is past the memory limit."""
        if not (limit := supervision.memory_limit):
            return
        if self._looks % _LOOKS_PER_CENSUS == 0:
            self._family = _with_descendants(self._self)
        self._looks += 1
        used = 0
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                used += member.memory_info().rss
        if used > limit * 1e9:
            raise Strike("memory", f"used more than the memory_limit of {limit:g} GB", certain)

    def crash(self) -> Strike:
        """The strike for a process that has hung up."""
        status = self.status(1.0)
        how = "closed its connection" if status is None else f"exited with status {status}"
        if status is not None and status < 0:
            how = f"was ended by signal {-status} ({signal.strsignal(-status)})"
        return Strike("crash", f"its process {how}", status not in _SENT_BY_OTHERS)


def launch(words: Sequence[str], *, links: list[int], given: list[int], **how: Any) -> Process:
    """Start a command. `links` are our ends of its connections, and `given` its own, closed here.

    `how` is for `subprocess.Popen`. It inherits no descriptor that is not named there.
    """
    lifeline: list[int] = []
    if not supervision.in_worker and hasattr(fcntl, "F_SETSIG"):
        theirs, ours = os.pipe()
        given, lifeline = [*given, theirs], [ours]
        how |= {"process_group": 0, "pass_fds": (*how.get("pass_fds", ()), theirs)}
    try:
        _allow_many_descriptors()
        child = subprocess.Popen(words, **how)
        if lifeline:
            # The kernel kills its group when our end closes, even if we go by kill -9.
            with contextlib.suppress(OSError):
                fcntl.fcntl(theirs, fcntl.F_SETOWN, -child.pid)
                fcntl.fcntl(theirs, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
    except OSError as error:
        _close(links + lifeline)
        raise Strike("crash", f"cannot start {words[0]}: {error.strerror}") from None
    finally:
        _close(given)

    def status(seconds: float) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return child.wait(seconds)
        return None

    return Process(child.pid, status, links, lifeline)


def _allow_many_descriptors() -> None:
    """A large field has a process for each entry, and the usual limit is 256 or 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _MOST_DESCRIPTORS)
    if 0 <= soft < wanted:
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _with_descendants(processes: list[Any]) -> list[Any]:
    family = list(processes)
    for process in processes:
        with contextlib.suppress(psutil.Error):
            family += process.children(recursive=True)
    return family


def _end(owner: int, own: list[Any], status: Status, links: list[int], last: list[int]) -> None:
    if os.getpid() != owner:
        return  # a forked worker's copy of its parent's child
    family = _with_descendants(own)
    _close(links)
    status(_GRACE_SECONDS)
    for member in family:
        with contextlib.suppress(psutil.Error):
            member.kill()
    status(5.0)
    _close(last)


def _close(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
