"""A worker: a supervised child that loads a spec's bots, and answers each task with one reply."""

import collections
import dataclasses
import functools
import logging
import os
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from evaluator.support.versions import VERSION_VARIABLE
from harness.engine.faults import Fault, StrictFault
from harness.processes.child import Parent
from harness.processes.limits import Limits
from harness.processes.supervisor import Supervisor
from harness.processes.weighing import Scales
from harness.seats.lineup import Lineup
from tournaments.entrants.supervising import call_in_own_scopes, load_all
from tournaments.running.batches import Batch, Played, play_batch
from tournaments.running.log import RunLog
from tournaments.running.sources import Digests, Sources
from tournaments.running.spec import Spec, Traits

_PATIENCE = 0.4  # seconds


@dataclasses.dataclass
class Seated:
    """A spec's bots, ready to play in this process."""

    spec: Spec
    lineup: Lineup
    stages: Any = None  # the iterator of a game that is being played a task at a time


# Any task but a batch. It and its reply are pickled.
Task = Callable[[Seated], Any]


class Ready(NamedTuple):
    """What a worker has learnt by loading the bots."""

    traits: Traits
    texts: list[dict[str, bytes]]  # of each bot's Python files


class _Files(NamedTuple):
    news: dict[str, Digests]  # by the bot's name


class Worker(Supervisor):
    """`tasks` are those sent and not yet answered, in the order in which they will be.

    `sources` hears of the bots' files, before any reply that depends on them.
    """

    def __init__(
        self,
        spec: Spec,
        log: RunLog,
        sources: Sources,
        name: str,
        limits: Limits | None = None,
        plain: bool = False,
    ) -> None:
        on_output, limits = functools.partial(log.from_worker, name), limits or spec.limits
        super().__init__(_serve, spec, plain, limits=limits, name=name, on_output=on_output)
        self.tasks: collections.deque[Batch | Task] = collections.deque()
        self.ready: Ready | None = None
        self._sources = sources

    def submit(self, task: Batch | Task) -> None:
        self.tasks.append(task)
        self.send(task)

    def replies(self) -> Iterator[tuple[Any, Any]]:
        """Each (task, reply) that has come. The task is None for a worker that had none."""
        for reply in self.receive():
            if isinstance(reply, Ready):
                self.ready = reply
            elif isinstance(reply, _Files):
                for name, digests in reply.news.items():
                    self._sources.hear(name, digests)
            else:
                yield self.tasks.popleft() if self.tasks else None, reply

    def ask(self, task: Batch | Task) -> Any:
        """Wait for the reply to its only task. That may be `Lost` or `Broken`."""
        self.submit(task)
        while True:
            wait(self.ends, self.limits.period)
            if answered := list(self.replies()):
                return answered[0][1]

    def finish(self) -> None:
        finish([self])


def finish(workers: list[Worker]) -> None:
    """End them all. The idle ones have a moment in which to run their bots' exit hooks."""
    for worker in workers:
        worker.send(None)
    give_up = time.monotonic() + _PATIENCE
    for worker in workers:
        worker.close(give_up if worker.ready and not worker.tasks else 0)


def _serve(parent: Parent, spec: Spec, plain: bool) -> None:
    def tell_of_files(look: bool = True) -> None:
        news = {it.name: found for it in users if (found := it.files.news(look))}
        if news:
            parent.interject(_Files(news))

    os.environ[VERSION_VARIABLE] = str(spec.play_version)
    users = [entrant for entrant in spec.entrants if not entrant.is_built_in]
    for entrant in users:  # before the write, so that no other worker sees it as a change
        entrant.files.on_write = functools.partial(tell_of_files, False)
    load_all(parent, spec.entrants)
    seated = Seated(spec, spec.lineup(plain=plain, memory=parent.memory))
    logging.getLogger("railbird").info("ready, as process %d", os.getpid())
    tell_of_files()
    parent.send(Ready(spec.traits, [entrant.files.sources for entrant in spec.entrants]))
    parent.count_memory_from_now()
    while (task := parent.receive()) is not None:
        reply = _play(seated, task) if isinstance(task, Batch) else task(seated)
        tell_of_files()
        parent.send(reply)


def _play(seated: Seated, batch: Batch) -> Played | Fault:
    spec, lineup = seated.spec, seated.lineup
    if spec.strict:
        lineup.on_fault = _stop_at
    if batch.weighed:
        house, gigabytes = lineup.context.house, spec.limits.gigabytes
        scales = Scales(lineup.table, gigabytes, len(spec.entrants), lambda: house.running.table)
        call_in_own_scopes(lineup, spec.entrants, scales.wrap)
    try:
        return play_batch(spec, lineup, batch)
    except StrictFault as stop:
        return stop.fault
    finally:
        if batch.weighed:
            call_in_own_scopes(lineup, spec.entrants)
            lineup.table.blame_above = 0


def _stop_at(fault: Fault, error: BaseException) -> None:
    raise StrictFault(fault)
