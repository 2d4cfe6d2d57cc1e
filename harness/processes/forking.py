"""Forks of a child, made for its parent. They share what that child has loaded."""

import contextlib
import os
import signal
import socket
import traceback
import warnings
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import NoReturn

from harness.processes.process import Process, close_all


def ask_for_fork(link: int, ask: Callable[[], int]) -> Process:
    """In the parent. `ask` has the child at the end of `link` call `Forks.fork`, for its answer."""
    ours, theirs = socket.socketpair()
    status_pipe, their_pipe = os.pipe()
    with ours, theirs, open(status_pipe, "rb", 0), open(their_pipe, "wb", 0):  # noqa: PTH123
        with socket.socket(fileno=os.dup(link)) as door, contextlib.suppress(OSError):
            socket.send_fds(door, [b" "], [theirs.fileno(), their_pipe])
        pid, kept = ask(), os.dup(status_pipe)
        return Process(pid, _ReportedStatus(kept), [ours.detach()], [kept])


class _ReportedStatus:
    """The `Status` of a process that is not our own child, which its parent writes to a pipe."""

    def __init__(self, status_pipe: int) -> None:
        self._status_pipe = status_pipe
        self._status: int | None = None

    def __call__(self, seconds: float) -> int | None:
        if self._status is None and wait([self._status_pipe], seconds):
            self._status = -signal.SIGKILL  # if its parent is gone
            with contextlib.suppress(ValueError):
                self._status = int(os.read(self._status_pipe, 16))
        return self._status


class Forks:
    """In the child: makes forks of it, and reports how each has ended."""

    def __init__(self) -> None:
        self._pipes: dict[int, int] = {}  # for each fork's exit status, by its process id
        signal.signal(signal.SIGCHLD, self._report_endings)

    def fork(self, link: int, status_pipe: int, job: Callable[[int], None]) -> int:
        """Run `job(link)` in a fork. `link` and `status_pipe` are what `ask_for_fork` sent."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
            pid = os.fork()
        if pid == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            close_all([status_pipe, *self._pipes.values()])
            run_and_exit(lambda: job(link))
        os.close(link)
        self._pipes[pid] = status_pipe
        self._report_endings()
        return pid

    def _report_endings(self, *_: object) -> None:
        for pid in list(self._pipes):
            with contextlib.suppress(OSError):
                ended, status = os.waitpid(pid, os.WNOHANG)
                if ended:
                    with open(self._pipes.pop(pid), "wb", 0) as status_pipe:  # noqa: PTH123
                        status_pipe.write(b"%d" % os.waitstatus_to_exitcode(status))


def run_and_exit(job: Callable[[], None]) -> NoReturn:
    """End the process after `job`, without waiting for a bot's threads."""
    try:
        with contextlib.suppress(ConnectionError):
            job()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
