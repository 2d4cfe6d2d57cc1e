"""Starting a `Process`, as a command or as a child's fork, so that it cannot outlive its parent."""

import contextlib
import fcntl
import os
import resource
import signal
import socket
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NoReturn

from evaluator.jit.cache import ROOT
from harness.engine.faults import Strike
from harness.processes.process import Process, close_all, supervision

_MOST_DESCRIPTORS = 65_536
_GUARD = "exec 3<&0; (read _ <&3; kill -9 0) >/dev/null 2>&1 &"


def launch(
    words: Sequence[str],
    *,
    links: list[int],
    given: list[int],
    tied: bool = True,
    on_exit: Callable[[int], int] = int,
    **how: Any,
) -> Process:
    """Start a command. `links` are our ends of its connections, and `given` its own, closed here.

    `how` is for `subprocess.Popen`. It inherits no descriptor that is not named there. One that is
    not `tied` to this process must end by itself when its links close. `on_exit` makes the status
    that is reported from the command's own.
    """
    lifeline: list[int] = []
    if tied and not supervision.supervised:
        theirs, ours = os.pipe()
        given, lifeline = [*given, theirs], [ours]
        how |= {"process_group": 0, "pass_fds": (*how.get("pass_fds", ()), theirs)}
    try:
        _allow_many_descriptors()
        child = subprocess.Popen(words, **how)
        if lifeline:
            tie(child.pid, theirs)
    except OSError as error:
        close_all(links + lifeline)
        raise Strike("crash", f"cannot start {words[0]}: {error.strerror}") from None
    finally:
        close_all(given)

    def status(seconds: float) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return on_exit(child.wait(seconds))
        return None

    return Process(child.pid, status, links, lifeline)


def launch_module(
    module: str,
    environment: Mapping[str, str],
    *descriptors: int,
    start: Callable[..., Process] = launch,
    **how: Any,
) -> Process:
    """A new interpreter that runs one of our modules. Its one link, a socket, is its first
    argument, and `descriptors` are the rest."""
    ours, theirs = (end.detach() for end in socket.socketpair())
    how |= {"env": {**environment, "PYTHONPATH": python_path()}, "stdin": subprocess.DEVNULL}
    passed = theirs, *descriptors
    words = [sys.executable, "-P", "-u", "-m", module, *map(str, passed)]
    return start(words, links=[ours], given=[theirs], pass_fds=passed, **how)


def python_path() -> str:
    """With which a new interpreter finds what this one does."""
    return os.pathsep.join([*(str(Path(it).absolute()) for it in sys.path), str(ROOT)])


def tie(group: int, lifeline: int) -> None:
    """Have a process group killed when the other end of a pipe closes, as it does at a kill -9.

    No Python has to run for that, so it ends a loop in machine code too. Linux sends the signal
    itself. Elsewhere a shell in the group waits on the pipe.
    """
    try:
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -group)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    except (AttributeError, OSError):
        with contextlib.suppress(OSError):  # the group has ended already
            subprocess.run(["/bin/sh", "-c", _GUARD], stdin=lifeline, process_group=group)


def _allow_many_descriptors() -> None:
    """A large field has a process for each entry, and the usual limit is 256 or 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _MOST_DESCRIPTORS)
    if 0 <= soft < wanted:
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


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
    """In the child: makes forks that share what it has loaded, and reports how each has ended."""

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
