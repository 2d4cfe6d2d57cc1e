"""What runs inside a worker process."""

import contextlib
import faulthandler
import fcntl
import io
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import psutil

from evaluator import jit
from evaluator.errors import InputError
from harness.faults import Fault, StrictFault, Strike
from tournaments.running.batches import play_batch
from tournaments.running.log import join_log
from tournaments.running.prediction import Predict
from tournaments.running.supervised import TRIPWIRE
from tournaments.spec import Spec

READY = "ready"


@dataclass(frozen=True)
class Broken:
    """The reply when our own code failed in a worker, or the bots would not load there."""

    account: str


def serve(
    spec: Spec | bytes, tasks: Connection, output: Connection, log_end: Any, memory: Any
) -> None:
    """Answer each task with one reply, until None comes. The spec may be pickled."""
    detach(output.fileno())
    _set_tripwire()
    join_log(log_end)
    jit.on_compile.clear()
    try:
        own: Spec = spec if isinstance(spec, Spec) else pickle.loads(spec)
        lineup = own.lineup(memory=memory)
        if own.strict:
            lineup.on_fault = _stop_at
        logging.getLogger("railbird").info("ready, as process %d", os.getpid())
        tasks.send(READY)
        while (task := tasks.recv()) is not None:
            reply: object
            try:
                if isinstance(task, Predict):
                    reply = task.answer(own, lineup.table)
                else:
                    reply = play_batch(own, lineup, task)
            except StrictFault as stop:
                reply = stop.fault
            print_to(output.fileno())
            tasks.send(reply)
        for stray in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                stray.kill()
    except Strike as strike:
        tasks.send(strike)
    except InputError as error:
        tasks.send(Broken(str(error)))
    except Exception:
        with contextlib.suppress(OSError):
            tasks.send(Broken(traceback.format_exc()))


def _stop_at(fault: Fault, error: BaseException) -> None:
    raise StrictFault(fault)


def detach(output: int) -> None:
    """Leave the terminal: Ctrl-C is for the parent, and what bots print is for the log."""
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr = _Output()  # what the parent has yet to flush is the parent's
    print_to(output)
    faulthandler.enable(2, all_threads=False)
    _die_with_parent()


class _Output(io.TextIOWrapper):
    """Standard output as bots share it: one that closes it does not make another's print fail."""

    def __init__(self) -> None:
        super().__init__(_Descriptor(), "utf-8", "replace", line_buffering=True)

    def close(self) -> None:
        self.flush()


class _Descriptor(io.RawIOBase):
    name = "<stdout>"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        with contextlib.suppress(OSError):
            return os.write(1, data)
        return len(data)

    def close(self) -> None:
        pass


def print_to(descriptor: int, *, errors_too: bool = True) -> None:
    """Flush what was printed, and mend the streams, which a bot may have replaced or closed."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    for standard in (1, 2) if errors_too else (1,):
        os.dup2(descriptor, standard)
    sys.stdout = sys.stderr = _Output()


def _set_tripwire() -> None:
    """A bot that closes every descriptor ends the process within that call, and so is blamed."""
    signal.signal(TRIPWIRE, signal.SIG_DFL)
    # A pipe signals only if its writing end goes first, so there is one for each order of closing.
    (low, _), (spare, writing) = os.pipe(), os.pipe()
    high = fcntl.fcntl(spare, fcntl.F_DUPFD_CLOEXEC, writing)
    os.close(spare)
    for watched in (low, high):
        fcntl.fcntl(watched, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)


def _die_with_parent() -> None:
    """When the parent goes, even by kill -9, so does this process and whatever it has started."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    if hasattr(fcntl, "F_SETSIG"):
        # The kernel sends the signal when the pipe closes, which ends a loop in machine code too.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        parent.join()
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()
