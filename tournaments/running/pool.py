"""Pools: where tasks are sent. Every task gets one reply, even if its process is lost."""

import itertools
import logging
import os
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import Any, Protocol

from harness.processes.child import Broken
from harness.processes.supervisor import Lost
from tournaments.contests.results.holdups import Holdups
from tournaments.running.batches import Batch, BatchPart
from tournaments.running.errors import RunError
from tournaments.running.log import RunLog
from tournaments.running.sources import Sources
from tournaments.running.spec import Spec
from tournaments.running.worker import Worker, finish

MAX_WORKERS = 1024
_IN_FLIGHT = 2  # tasks for a worker, so that it never waits for the next


class Pool(Protocol):
    """A batch's reply is `Played`, the `Fault` that stopped a strict run, `Lost` or `Broken`.

    One with `finished` games gets the parts of the rest. None hands it back unplayed.
    """

    holdups: Holdups

    @property
    def hands_in_play(self) -> int:
        """Those of the games that are under way, as far as it can tell."""

    def take_finished(self) -> list[BatchPart]:
        """The games of slow bots that have ended since this was last called."""

    @property
    def ready(self) -> bool:
        """Whether start-up is over."""

    @property
    def size(self) -> int:
        """How many tasks it takes at once."""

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
    """Processes on this machine. One that hangs, swells or dies is replaced.

    `first` is a worker that has been started already, and is now the pool's. `how` is for new ones.
    """

    def __init__(
        self,
        spec: Spec,
        log: RunLog,
        sources: Sources,
        workers: int,
        first: Worker | None = None,
        name: str = "worker",
        **how: Any,
    ) -> None:
        names = (f"{name}-{number}" for number in itertools.count(2 if first else 1))
        self._new_worker: Callable[[], Worker] = lambda: Worker(
            spec, log, sources, next(names), **how
        )
        self._spec, self._log, self._sources = spec, log, sources
        self._period, self._looked = spec.limits.period, 0.0
        self.holdups = Holdups()
        self._workers = [first] if first else []
        flight = spec.traits.flight
        self._each = flight.lanes if flight.overlapping else _IN_FLIGHT
        self.size, self._finished = self._each * workers, list[BatchPart]()
        try:
            while len(self._workers) < workers:
                self._workers.append(self._new_worker())
        except BaseException:
            self.close()
            raise

    @property
    def ready(self) -> bool:
        return any(worker.ready for worker in self._workers)

    @property
    def room(self) -> int:
        return sum(self._each - len(worker.tasks) for worker in self._taking())

    @property
    def hands_in_play(self) -> int:
        return sum(worker.hands_played for worker in self._workers)

    def take_finished(self) -> list[BatchPart]:
        paid, self._finished = self._finished, []
        return paid

    def submit(self, task: Any) -> None:
        min(self._taking(), key=lambda worker: len(worker.tasks)).submit(task)

    def poll(self, timeout: float) -> list[tuple[Any, Any]]:
        ends = [end for worker in self._workers for end in worker.ends]
        stirring = wait(ends, min(timeout, self._period))
        if time.monotonic() >= self._looked + self._period:
            self._looked, stirring = time.monotonic(), ends
        answered = self._replies(set(stirring))
        if self._sources.change:  # unless a worker has yet to say that the bot itself wrote it
            answered += self._replies({end for worker in self._workers for end in worker.ends})
        if change := self._sources.change:
            raise RunError(f"{change} during the run. Put it back to go on, or start a new run.")
        return answered

    def close(self) -> None:
        workers, self._workers = self._workers, []
        finish(workers)

    def _taking(self) -> list[Worker]:
        """One that is still loading a slow bot would hold its tasks up."""
        return [worker for worker in self._workers if worker.ready] or self._workers

    def _replies(self, stirring: set[Any]) -> list[tuple[Any, Any]]:
        answered = []
        for place, worker in enumerate(self._workers):
            for task, reply in () if stirring.isdisjoint(worker.ends) else worker.replies():
                if isinstance(reply, Lost):
                    if reply.loading and reply.fault:  # which has no place in a game
                        name = self._spec.entrants[reply.fault.bot].name
                        reply = Lost(f"{name} failed while it was loading: {reply.cause}")
                    answered += [(batch, None) for batch in self._replace(place, reply)]
                if task is not None or isinstance(reply, Broken):
                    answered.append((task, reply))
            self.holdups.take_from(worker.holdups)
            self._finished += worker.finished
            worker.finished.clear()
        return answered

    def _replace(self, place: int, lost: Lost) -> list[Batch]:
        """Returns its other batches, which a strike may change before they go out again."""
        old = self._workers.pop(place)
        old.close()
        self._log.write(f"{old.name} is lost: {lost.cause}.", logging.WARNING)
        self._workers.insert(place, self._new_worker())
        for task in old.tasks:
            if not isinstance(task, Batch):
                self._workers[place].submit(task)
        return [task for task in old.tasks if isinstance(task, Batch)]
