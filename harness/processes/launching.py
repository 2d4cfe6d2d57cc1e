"""Starting a command as a `Process`, and seeing that it cannot outlive its parent."""

import contextlib
import fcntl
import os
import resource
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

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
