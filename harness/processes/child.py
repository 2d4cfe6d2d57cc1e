"""The inside of a supervised child: leaving the terminal, and doing its job."""

import atexit
import contextlib
import faulthandler
import fcntl
import functools
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from evaluator.errors import InputError, masked, notice_keys
from evaluator.jit import kernels as jit
from evaluator.jit.cache import OUR_PACKAGES
from evaluator.jit.records import new_record
from harness.bot import clock
from harness.engine.faults import Strike
from harness.engine.table import Table
from harness.processes.launching import tie
from harness.processes.limits import Limits, memory_in_use, uncounted
from harness.processes.output import log_levels, print_to, tell_supervisor
from harness.processes.process import TRIPWIRE, end_descendants, supervision

_THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Compiling:
    """A message: the child has found nothing in the cache."""


@dataclass(frozen=True)
class Broken:
    """The last message of a child whose job was refused, or in which our own code failed."""

    account: str
    refusal: type[InputError] | None = None


class Parent:
    """The child's side of its link to the supervisor."""

    def __init__(self, connection: Connection, output: Connection, shared: Any) -> None:
        self.connection, self._output, self._shared = connection, output, shared
        self._levels = log_levels()

    @property
    def memory(self) -> Any:
        """It holds the table that they share, and then those of any more games in flight."""
        return self._shared.create_memoryview()

    @functools.cached_property
    def table(self) -> Table:
        return new_record(Table, self.memory)

    def send(self, message: object) -> None:
        print_to(self._output.fileno())
        self.interject(message)

    def interject(self, message: object) -> None:
        """Send from inside a bot's call, or from its thread."""
        with self._sending:
            self.connection.send(message)

    @contextlib.contextmanager
    def loading(self, bot: int) -> Iterator[None]:
        """Hold the loading of this bot to the limits."""
        table = self.table
        clock.tables[:] = [table]
        self.count_memory_from_now()
        table.calls += 1
        table.loading, table.called = True, bot
        yield  # after a strike, the table goes on saying whose it was
        table.called, table.loading, table.memory_floor = -1, False, 0

    def count_memory_from_now(self) -> None:
        self.table.memory_floor = memory_in_use()

    def serve(self, job: Callable[..., None], limits: Limits, *arguments: Any) -> NoReturn:
        """The whole life of the child. It does not wait for threads that a bot has started."""
        self._sending = threading.Lock()
        try:
            self._leave_the_terminal()
            _use_one_thread()
            atexit._clear()  # a fork inherits its parent's exit hooks
            supervision.supervised, supervision.memory_limit = True, limits.gigabytes
            clock.limit.seconds, clock.limit.bank = limits.seconds, limits.bank
            jit.on_compile[:] = [self._announce_compiling]
            clock.WhileCompiling(lambda: uncounted(self.table))
            job(self, *arguments)
            atexit._run_exitfuncs()
            print_to(self._output.fileno())
        except Strike as strike:
            self.send(strike)
        except InputError as error:
            ours = type(error).__module__.partition(".")[0] in OUR_PACKAGES
            self.send(Broken(masked(str(error)), type(error) if ours else InputError))
        except BaseException:
            self.send(Broken(masked(traceback.format_exc())))
        finally:
            with contextlib.suppress(BaseException):
                end_descendants()
            os._exit(0)

    def _announce_compiling(self) -> None:
        jit.on_compile.clear()
        self.interject(Compiling())

    def _leave_the_terminal(self) -> None:
        """Ctrl-C is for the parent. What bots print or log goes to it as text, as it happens."""
        os.setpgid(0, 0)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        print_to(self._output.fileno(), flush=False)  # what is waiting there is the parent's
        faulthandler.enable(2, all_threads=False)
        notice_keys()  # before a bot can take one out of the environment
        tell_supervisor(self._levels)
        parent = multiprocessing.parent_process()
        assert parent is not None
        tie(os.getpid(), parent.sentinel)
        if not parent.is_alive():
            os._exit(1)
        _set_tripwire()


def _use_one_thread() -> None:
    """Workers fill the cores already, so a model library's own threads would only fight over them.

    The count is the same at any number of workers, since it can change how a sum is rounded.
    """
    chosen = os.environ.get("OMP_NUM_THREADS")
    for name in _THREAD_COUNTS:
        os.environ.setdefault(name, chosen or "1")
    if torch := sys.modules.get("torch"):  # a notebook's, whose threads did not survive the fork
        torch.set_num_threads(1)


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
