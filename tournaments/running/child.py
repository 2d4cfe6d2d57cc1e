"""What runs inside a worker process."""

import contextlib
import faulthandler
import fcntl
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

from evaluator import jit
from evaluator.errors import InputError
from harness.faults import Fault, StrictFault, Strike
from tournaments.running.batches import Batch, play_batch
from tournaments.running.log import join_log
from tournaments.spec import Spec

READY = "ready"
PREDICT = "predict"


@dataclass(frozen=True)
class Broken:
    """The reply when our own code failed in a worker, or the bots would not load there."""

    account: str


def serve(
    spec: Spec | bytes, tasks: Connection, output: Connection, log_end: Any, memory: Any
) -> None:
    """Answer each task with one reply, until None comes. The spec may be pickled."""
    _detach(output.fileno())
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
                is_batch = isinstance(task, Batch)
                reply = play_batch(own, lineup, task) if is_batch else own.format.predict()
            except StrictFault as stop:
                reply = stop.fault
            sys.stdout.flush()
            tasks.send(reply)
    except Strike as strike:
        tasks.send(strike)
    except InputError as error:
        tasks.send(Broken(str(error)))
    except Exception:
        with contextlib.suppress(OSError):
            tasks.send(Broken(traceback.format_exc()))


def _stop_at(fault: Fault, error: BaseException) -> None:
    raise StrictFault(fault)


def _detach(output: int) -> None:
    """Leave the terminal: Ctrl-C is for the parent, and what bots print is for the log."""
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdout = sys.stderr = os.fdopen(1, "w", 1, "utf-8", "replace", closefd=False)
    faulthandler.enable(sys.stderr, all_threads=False)
    _die_with_parent()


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
