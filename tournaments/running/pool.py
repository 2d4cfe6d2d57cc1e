"""Pools: where tasks are sent. Every task gets one reply, even if its process is lost."""

import itertools
import os
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import Any, Protocol

from harness.processes.child import Broken
from harness.processes.supervisor import Lost
from tournaments.running.log import RunLog
from tournaments.running.spec import Spec
from tournaments.running.worker import Worker

MAX_WORKERS = 1024
_PATIENCE = 0.4  # seconds for all the idle workers to leave by themselves
_IN_FLIGHT = 2  # tasks for a worker, so that it never waits for the next


class Pool(Protocol):
    """A batch's reply is `Played`, the `Fault` that stopped a strict run, `Lost` or `Broken`."""

    @property
    def ready(self) -> bool:
        """Whether start-up is over."""

    @property
    def room(self) -> int:
        """How many more tasks it would take now."""

    def submit(self, task: Any) -> None: ...

    def poll(self, timeout: float) -> list[tuple[Any, Any]]:
        """The (task, reply) pairs that have come, after waiting for up to `timeout` seconds."""

    def close(self) -> None: ...


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalPool:
    """Processes on this machine. One that hangs, swells or dies is replaced."""

    def __init__(self, spec: Spec, log: RunLog, size: int, name: str = "worker") -> None:
        names = (f"{name}-{number}" for number in itertools.count(1))
        self._new_worker: Callable[[], Worker] = lambda: Worker(spec, log, next(names))
        self._log, self._period, self._looked = log, spec.limits.period, 0.0
        self._workers: list[Worker] = []
        try:
            for _ in range(size):
                self._workers.append(self._new_worker())
        except BaseException:
            self.close()
            raise

    @property
    def ready(self) -> bool:
        return any(worker.ready for worker in self._workers)

    @property
    def room(self) -> int:
        return sum(_IN_FLIGHT - len(worker.tasks) for worker in self._workers)

    def submit(self, task: Any) -> None:
        min(self._workers, key=lambda worker: len(worker.tasks)).submit(task)

    def poll(self, timeout: float) -> list[tuple[Any, Any]]:
        ends = [end for worker in self._workers for end in worker.ends]
        stirring = wait(ends, min(timeout, self._period))
        look_at_all = time.monotonic() >= self._looked + self._period
        answered: list[tuple[Any, Any]] = []
        for place, worker in enumerate(self._workers):
            if look_at_all or any(end in stirring for end in worker.ends):
                for task, reply in worker.replies():
                    if isinstance(reply, Lost):
                        self._replace(place, reply)
                    if task is not None or isinstance(reply, Broken):
                        answered.append((task, reply))
        self._looked = time.monotonic() if look_at_all else self._looked
        return answered

    def close(self) -> None:
        workers, self._workers = self._workers, []
        for worker in workers:
            worker.send(None)
        give_up = time.monotonic() + _PATIENCE
        for worker in workers:
            worker.close(give_up if worker.ready and not worker.tasks else 0)

    def _replace(self, place: int, lost: Lost) -> None:
        old = self._workers.pop(place)
        old.close()
        self._log.write(f"{old.name} is lost: {lost.cause}.")
        self._workers.insert(place, self._new_worker())
        for task in old.tasks:
            self._workers[place].submit(task)
