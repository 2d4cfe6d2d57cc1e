"""Pools: where tasks are sent. Every task gets one reply, even if its process is lost.

A batch's reply is `Played`, the `Fault` that stopped a strict run, `Lost` or `Broken`. One with
`finished` games gets a list of the parts that remained. None hands it back unplayed.
"""

import itertools
import logging
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import Any

from harness.engine.faults import Fault
from harness.processes.child import Broken
from harness.processes.process import on_failure
from harness.processes.supervisor import Lost
from tournaments.contests.results.parts import Holdups
from tournaments.running.batches import Batch, BatchPart
from tournaments.running.errors import RunError, unless_broken
from tournaments.running.worker import Worker, WorkerSetup, finish

_IN_FLIGHT = 2  # tasks for a worker, so that it never waits for the next


class LocalPool:
    """Processes on this machine. One that hangs, swells or dies is replaced.

    `first` is a worker that has been started already, and is now the pool's.
    """

    def __init__(
        self, setup: WorkerSetup, workers: int, first: Worker | None = None, name: str = "worker"
    ) -> None:
        self._setup, self._period, self._looked = setup, setup.spec.limits.period, 0.0
        self._names = (f"{name}-{number}" for number in itertools.count(2 if first else 1))
        self.holdups = Holdups()
        self.finished: list[BatchPart] = []  # slow bots' games, until its owner clears them
        flight = setup.spec.traits.flight
        self._each = flight.lanes if flight.overlapping else _IN_FLIGHT
        self.size = self._each * workers  # the tasks that it takes at once
        self._workers = [first] if first else []
        with on_failure(self.close):
            while len(self._workers) < workers:
                self._workers.append(Worker(setup, next(self._names)))

    @property
    def ready(self) -> bool:
        return any(worker.ready for worker in self._workers)

    @property
    def room(self) -> int:
        return sum(worker.room(self._each) for worker in self._taking())

    @property
    def hands_in_play(self) -> int:
        return sum(worker.hands_played for worker in self._workers)

    def submit(self, task: Any) -> None:
        max(self._taking(), key=lambda it: (it.room(self._each), -len(it.tasks))).submit(task)

    def poll(self, timeout: float) -> list[tuple[Any, Any]]:
        """The (task, reply) pairs that have come, after waiting for up to `timeout` seconds."""
        ends = [end for worker in self._workers for end in worker.ends]
        readable = wait(ends, min(timeout, self._period))
        if time.monotonic() >= self._looked + self._period:
            self._looked, readable = time.monotonic(), ends
        answered = self._replies(set(readable))
        if (
            self._setup.sources.change
        ):  # unless a worker has yet to say that the bot itself wrote it
            answered += self._replies({end for worker in self._workers for end in worker.ends})
        if change := self._setup.sources.change:
            raise RunError(f"{change} during the run. Put it back to go on, or start a new run.")
        return answered

    def answers(self, tasks: list[Any], force: Callable[[Any, Fault], None]) -> list[Any]:
        """The reply to each task. One in which a bot costs a worker is played again, once `force`
        has made that call a fault in it."""
        waiting, replies = tasks[::-1], dict[Any, Any]()
        while len(replies) < len(tasks):
            # Only to idle workers: a large task and a large reply would each wait for the other.
            while waiting and not all(worker.tasks for worker in self._taking()):
                self.submit(waiting.pop())
            for task, reply in self.poll(1):
                if not isinstance(unless_broken(reply), Lost):
                    replies[task] = reply
                elif reply.fault:
                    force(task, reply.fault)
                    waiting.append(task)
                else:
                    raise RunError(f"A worker was lost: {reply.cause}.")
        return [replies[task] for task in tasks]

    def close(self) -> None:
        workers, self._workers = self._workers, []
        finish(workers)

    def _taking(self) -> list[Worker]:
        """One that is still loading a slow bot would hold its tasks up."""
        return [worker for worker in self._workers if worker.ready] or self._workers

    def _replies(self, readable: set[Any]) -> list[tuple[Any, Any]]:
        answered = []
        for place, worker in enumerate(self._workers):
            for task, reply in () if readable.isdisjoint(worker.ends) else worker.replies():
                if isinstance(reply, Lost):
                    if reply.loading and reply.fault:  # which has no place in a game
                        name = self._setup.spec.entrants[reply.fault.bot].name
                        reply = Lost(f"{name} failed while it was loading: {reply.cause}")
                    answered += [(batch, None) for batch in self._replace(place, reply)]
                if task is not None or isinstance(reply, Broken):
                    answered.append((task, reply))
            self.holdups.take_from(worker.holdups)
            self.finished += worker.finished
            worker.finished.clear()
        return answered

    def _replace(self, place: int, lost: Lost) -> list[Batch]:
        """Returns its other batches, which a strike may change before they go out again."""
        old = self._workers.pop(place)
        old.close()
        self._setup.log.write(f"{old.name} is lost: {lost.cause}.", logging.WARNING)
        self._workers.insert(place, Worker(self._setup, next(self._names)))
        for task in old.tasks:
            if not isinstance(task, Batch):
                self._workers[place].submit(task)
        return [task for task in old.tasks if isinstance(task, Batch)]
