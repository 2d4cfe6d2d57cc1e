"""The inside of a supervised child: leaving the terminal, and doing its job."""

import contextlib
import faulthandler
import fcntl
import logging
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from evaluator.support import jit
from evaluator.support.errors import InputError
from harness.engine.faults import Strike
from harness.processes.launching import tie
from harness.processes.output import LOG_FORMAT, print_to
from harness.processes.process import TRIPWIRE, end_descendants, supervision


class Compiling:
    """A message: the child has found nothing in the cache."""


@dataclass(frozen=True)
class Broken:
    """The last message of a child whose job was refused, or in which our own code failed."""

    account: str
    bad_input: bool = False


class Parent:
    """A job's way to its supervisor. `memory` is for its lineup's table."""

    def __init__(self, connection: Connection, output: Connection, memory: Any) -> None:
        self._connection, self._output, self.memory = connection, output, memory

    def send(self, message: object) -> None:
        print_to(self._output.fileno())
        self._connection.send(message)

    def receive(self) -> Any:
        return self._connection.recv()

    def serve(self, job: Callable[..., None], memory_limit: float, *arguments: Any) -> None:
        """The whole life of the child."""
        try:
            self._leave_the_terminal()
            supervision.supervised, supervision.memory_limit = True, memory_limit
            jit.on_compile[:] = [self._announce_compiling]
            job(self, *arguments)
            end_descendants()
        except Strike as strike:
            self.send(strike)
        except InputError as error:
            self.send(Broken(str(error), bad_input=True))
        except Exception:
            with contextlib.suppress(OSError):
                self.send(Broken(traceback.format_exc()))

    def _announce_compiling(self) -> None:
        jit.on_compile.clear()
        self._connection.send(Compiling())

    def _leave_the_terminal(self) -> None:
        """Ctrl-C is for the parent. What bots print or log goes to it as text, as it happens."""
        os.setpgid(0, 0)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        print_to(self._output.fileno(), flush=False)  # what is waiting there is the parent's
        faulthandler.enable(2, all_threads=False)
        log = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
        logging.root.handlers.clear()
        logging.basicConfig(stream=log, level=logging.INFO, format=LOG_FORMAT)
        parent = multiprocessing.parent_process()
        assert parent is not None
        tie(os.getpid(), parent.sentinel)
        if not parent.is_alive():
            os._exit(1)
        _set_tripwire()


def _set_tripwire() -> None:
    """A bot that closes every descriptor ends the process within that call, and so is blamed.

    Where pipes cannot signal, the parent finds the connection closed at its next look.
    """
    signal.signal(TRIPWIRE, signal.SIG_DFL)
    # A pipe signals only if its writing end goes first, so there is one for each order of closing.
    (low, _), (spare, writing) = os.pipe(), os.pipe()
    high = fcntl.fcntl(spare, fcntl.F_DUPFD_CLOEXEC, writing)
    os.close(spare)
    for reading in (low, high):
        with contextlib.suppress(OSError):
            fcntl.fcntl(reading, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(reading, fcntl.F_SETFL, os.O_ASYNC)
