"""A worker: a supervised child that seats a spec's bots, and answers each task with one reply."""

import collections
import functools
import logging
import os
from collections.abc import Iterator
from typing import Any

from harness.engine.faults import Fault, StrictFault
from harness.processes.child import Parent
from harness.processes.supervisor import Supervisor
from tournaments.running.batches import play_batch
from tournaments.running.log import RunLog
from tournaments.running.prediction import Predict
from tournaments.running.spec import Spec

READY = "ready"


class Worker(Supervisor):
    """`tasks` are those sent and not yet answered, in the order in which they will be."""

    def __init__(self, spec: Spec, log: RunLog, name: str) -> None:
        on_output = functools.partial(log.from_worker, name)
        super().__init__(_serve, spec, limits=spec.limits, name=name, on_output=on_output)
        self.tasks: collections.deque[Any] = collections.deque()
        self.ready = False

    def submit(self, task: Any) -> None:
        self.tasks.append(task)
        self.send(task)

    def replies(self) -> Iterator[tuple[Any, Any]]:
        """Each (task, reply) that has come. The task is None for a worker that had none."""
        for reply in self.receive():
            if reply == READY:
                self.ready = True
            else:
                yield self.tasks.popleft() if self.tasks else None, reply


def _serve(parent: Parent, spec: Spec) -> None:
    lineup = spec.lineup(memory=parent.memory)
    if spec.strict:
        lineup.on_fault = _stop_at
    logging.getLogger("railbird").info("ready, as process %d", os.getpid())
    parent.send(READY)
    while (task := parent.receive()) is not None:
        try:
            if isinstance(task, Predict):
                parent.send(task.answer(spec, lineup.table))
            else:
                parent.send(play_batch(spec, lineup, task))
        except StrictFault as stop:
            parent.send(stop.fault)


def _stop_at(fault: Fault, error: BaseException) -> None:
    raise StrictFault(fault)
