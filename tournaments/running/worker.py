"""One worker process, as its parent sees it: sending it work, watching it, and ending it."""

import collections
import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import time
import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

from evaluator.errors import InputError
from harness.faults import Fault, Strike
from tournaments.running.child import READY, serve
from tournaments.running.log import Channel, RunLog
from tournaments.running.supervised import (
    MemoryLimit,
    end_with_all_it_started,
    how_it_ended,
    shared_table,
)
from tournaments.spec import Spec

_SENT_BY_OTHERS = (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP)


@dataclass(frozen=True)
class Lost:
    """The reply for a task whose process was lost."""

    cause: str
    fault: Fault | None = None  # at the call to a bot that was under way, if one was
    certain: bool = False  # whether that bot is to blame; if not, it is only once this recurs


class _Place(NamedTuple):
    """Where a worker is, by the fields of its table."""

    called: int
    game: int
    hand_number: int
    calls: int


def start_method() -> str:
    """Fork on Linux: it is the quickest, and serves bots that were defined in a notebook."""
    default = "fork" if sys.platform == "linux" else "spawn"
    chosen = os.environ.get("RAILBIRD_START_METHOD") or multiprocessing.get_start_method(True)
    if chosen and chosen not in multiprocessing.get_all_start_methods():
        raise InputError(f"RAILBIRD_START_METHOD is fork, forkserver or spawn, not '{chosen}'.")
    return chosen or default


class Worker:
    """`tasks` are those sent and not yet answered, in the order in which they will be."""

    def __init__(self, spec: Spec, log: RunLog, name: str, method: str | None = None) -> None:
        context: Any = multiprocessing.get_context(method or start_method())
        self.name, self._spec, self._log = name, spec, log
        self.tasks: collections.deque[Any] = collections.deque()
        self.ready = False
        self._strike: Strike | None = None
        self.replies, their_tasks = context.Pipe()
        self.output, their_output = context.Pipe(duplex=False)
        self._memory, self._table = shared_table(context)
        self._memory_limit = MemoryLimit(spec.memory_limit, context)
        self._channel = Channel(log, context)
        sent = spec if context.get_start_method() == "fork" else pickle.dumps(spec)
        arguments = sent, their_tasks, their_output, self._channel.worker_end, self._memory
        self._process = context.Process(target=serve, args=arguments, name=name)
        with warnings.catch_warnings():
            # Our only threads read other workers' logs, and hold nothing that a child needs.
            warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
            self._process.start()
        their_tasks.close()
        their_output.close()
        self._channel.worker_started()
        os.set_blocking(self.output.fileno(), False)
        self._unfinished_line = b""
        self._last_seen, self._since = self._place(), time.monotonic()

    @property
    def ends(self) -> list[Any]:
        """What to wait on for news of it."""
        return [self.replies, self.output, self._process.sentinel]

    def send(self, task: Any) -> None:
        self.tasks.append(task)
        with contextlib.suppress(OSError):  # a dead worker is found out by `receive`
            self.replies.send(task)

    def receive(self) -> list[tuple[Any, Any]] | Lost:
        """Each (task, reply) that has come, or how the process was lost."""
        self._log_output()
        answered: list[tuple[Any, Any]] = []
        alive = self._process.is_alive()
        try:
            while self.replies.poll():
                reply = self.replies.recv()
                if reply == READY:
                    self.ready = True
                elif isinstance(reply, Strike):
                    self._strike = reply  # its last words
                else:
                    answered.append((self.tasks.popleft() if self.tasks else None, reply))
        except (EOFError, OSError):
            alive = False
        return answered if answered or alive else self._how_it_died()

    def overstep(self) -> Lost | None:
        """Whether it is past the time or memory limit. Watching costs a bot three stores a call."""
        spec, place, now = self._spec, self._place(), time.monotonic()
        same_call = place == self._last_seen and place.called >= 0
        if not same_call or self._table["off_the_clock"]:
            self._last_seen, self._since = place, now
        if 0 < spec.time_limit < now - self._since:
            cause = f"took more than {spec.time_limit:g} s over one decision"
            return self._lost("time limit", cause, True, place)
        if self._memory_limit.is_passed_by(self._process):
            return self._lost("memory", self._memory_limit.cause, same_call, place)
        return None

    def ask_to_stop(self) -> None:
        with contextlib.suppress(OSError):
            self.replies.send(None)

    def end(self, give_up: float = 0.0) -> None:
        """End it and all that it started. If idle, it has until `give_up` to send its records."""
        idle = self.ready and not self.tasks
        while idle and self._process.is_alive() and time.monotonic() < give_up:
            self._log_output()
            time.sleep(0.002)
        end_with_all_it_started(self._process)
        self._log_output()
        self._log.from_worker(self.name, self._unfinished_line.decode(errors="replace"))
        self._channel.close()
        self.replies.close()
        self.output.close()

    def _place(self) -> _Place:
        return _Place(*(int(self._table[field]) for field in _Place._fields))

    def _how_it_died(self) -> Lost:
        if strike := self._strike:
            return self._lost(strike.kind, str(strike), strike.certain, self._place())
        cause = how_it_ended(self._process)
        certain = self._process.exitcode not in _SENT_BY_OTHERS
        return self._lost("crash", cause, certain, self._place())

    def _lost(self, kind: str, cause: str, certain: bool, place: _Place) -> Lost:
        if not 0 <= place.called < len(self._spec.entrants):
            return Lost(cause)
        fault = Fault(place.called, kind, cause, place.game, place.hand_number, place.calls)
        return Lost(cause, fault, certain)

    def _log_output(self) -> None:
        with contextlib.suppress(OSError):
            printed = self._unfinished_line + os.read(self.output.fileno(), 1 << 20)
            whole, _, self._unfinished_line = printed.rpartition(b"\n")
            if len(self._unfinished_line) > 1 << 16:
                whole, self._unfinished_line = printed, b""
            self._log.from_worker(self.name, whole.decode(errors="replace"))
