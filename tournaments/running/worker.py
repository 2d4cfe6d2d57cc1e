"""A worker: a supervised child that loads a spec's bots, and answers each task with one reply."""

import collections
import dataclasses
import functools
import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from evaluator.versions import VERSION_VARIABLE
from harness.bot import clock
from harness.engine.faults import Fault, StrictFault
from harness.processes.child import Parent
from harness.processes.limits import Limits, MemoryBlame
from harness.processes.process import supervision
from harness.processes.supervisor import Lost, Supervisor
from harness.seats.lanes import Lanes
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.supervising import call_in_own_scopes, load_all, method_for
from tournaments.contests.results.parts import Holdups
from tournaments.running.ahead import Ahead
from tournaments.running.batches import Batch, BatchPart, Played
from tournaments.running.log import RunLog
from tournaments.running.pace import Pace, play_unfinished
from tournaments.running.sources import Digests, Sources
from tournaments.running.spec import BATCH_LANES, Spec, Traits

_EXIT_SECONDS = 0.4


@dataclasses.dataclass
class Seated:
    """A spec's bots, ready to play in this process."""

    spec: Spec
    lineup: Lineup
    stages: Any = None  # the iterator of a game that is being played a task at a time
    kept: Any = None  # whatever else one task leaves for the next


# Any task but a batch. It and its reply are pickled.
Task = Callable[[Seated], Any]


@dataclasses.dataclass
class WorkerSetup:
    """What all the workers of a run or a replay share.

    `sources` hears of the bots' files, before any reply that depends on them.
    """

    spec: Spec
    log: RunLog = dataclasses.field(default_factory=RunLog)
    sources: Sources = dataclasses.field(default_factory=Sources)
    limits: Limits | None = None  # in place of the spec's
    plain: bool = False  # compiled bots run as Python
    finished: list[BatchPart] = dataclasses.field(default_factory=list)  # slow bots' games


class Ready(NamedTuple):
    """What a worker has learnt by loading the bots."""

    traits: Traits
    texts: list[dict[str, bytes]]  # of each bot's Python files


class _Files(NamedTuple):
    news: dict[str, Digests]  # by the bot's name


class _Overrun(NamedTuple):
    bot: int


class _Answer(NamedTuple):
    """It names its batch, since games that overlap end in no set order."""

    batch: int
    reply: Played | list[BatchPart] | Fault
    wanted: int  # the games that the worker would like to have in flight


class Worker(Supervisor):
    """`tasks` are those submitted and not yet answered."""

    def __init__(self, setup: WorkerSetup, name: str) -> None:
        self.setup, spec = setup, setup.spec
        on_output = functools.partial(setup.log.from_worker, name)
        lanes = 0 if spec.all_built_in else spec.concurrency or BATCH_LANES
        how: Any = {"lanes": lanes, "on_output": on_output, "method": method_for(spec.entrants)}
        super().__init__(
            _serve, spec, setup.plain, limits=setup.limits or spec.limits, name=name, **how
        )
        self.holdups = Holdups(self.milliseconds)
        self._unsent: collections.deque[Batch | Task] = collections.deque()
        self.tasks: collections.deque[Batch | Task] = collections.deque()
        self.ready: Ready | None = None
        self._wanted = 0

    def room(self, usual: int) -> int:
        """For more tasks. One that plays batches together has its next ones waiting."""
        games = sum(it.count for it in self.tasks if isinstance(it, Batch))
        return max(usual - len(self.tasks), games < 2 * self._wanted)

    def submit(self, task: Batch | Task) -> None:
        self.tasks.append(task)
        self._unsent.append(task)
        self._send_some()

    def _send_some(self) -> None:
        """Never so many that this process would wait for a worker that has hung."""
        while self._unsent and self.has_room:
            self.send(self._unsent.popleft())

    def replies(self) -> Iterator[tuple[Any, Any]]:
        """Each (task, reply) that has come. The task is None for a worker that had none."""
        self._send_some()
        for reply in self.receive():
            if isinstance(reply, Ready):
                self.ready = reply
            elif isinstance(reply, BatchPart):
                self.setup.finished.append(reply)
            elif isinstance(reply, _Overrun):
                self.holdups.overruns[reply.bot] += 1
            elif isinstance(reply, _Files):
                for name, digests in reply.news.items():
                    self.setup.sources.hear(name, digests)
            elif isinstance(reply, _Answer):
                self._wanted = reply.wanted
                yield self._take_task(reply), reply.reply
            else:
                yield self._take_task(reply), reply

    def _take_task(self, reply: Any) -> Batch | Task | None:
        """The batch that it is about, or else the oldest task."""
        number = reply.batch if isinstance(reply, _Answer) else -1
        game = reply.fault.game if isinstance(reply, Lost) and reply.fault else -1
        for task in self.tasks:
            if isinstance(task, Batch) and (task.number == number or game in task.games):
                self.tasks.remove(task)
                return task
        return self.tasks.popleft() if self.tasks else None

    def ask(self, task: Batch | Task) -> Any:
        """Wait for the reply to its only task. That may be `Lost` or `Broken`."""
        self.submit(task)
        while True:
            wait(self.ends, self.limits.period)
            if answered := list(self.replies()):
                return answered[0][1]


def finish(workers: list[Worker]) -> None:
    """End them all. The idle ones have a moment in which to run their bots' exit hooks."""
    for worker in workers:
        worker.send(None)
    give_up = time.monotonic() + _EXIT_SECONDS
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
    clock.limit.strict = spec.confinement.has_strict_clock
    load_all(parent, spec.entrants)
    lineup = spec.lineup(plain=plain, memory=parent.memory)
    seated = Seated(spec, lineup)
    logging.getLogger("railbird").info("ready, as process %d", os.getpid())
    tell_of_files()
    parent.send(Ready(spec.traits, [entrant.files.sources for entrant in spec.entrants]))
    parent.count_memory_from_now()
    clock.limit.on_overrun = lambda bot: parent.interject(_Overrun(bot))
    games = _Games(seated, parent, tell_of_files)
    while (task := games.next_task()) is not None:
        if not isinstance(task, Batch):
            games.send(task(seated))
        elif not spec.traits.flight.overlapping:
            games.play(task)
        elif not games.overlap(task):
            break


class _Games:
    """Plays a worker's batches, and answers each."""

    def __init__(self, seated: Seated, parent: Parent, before_sending: Callable[[], None]) -> None:
        self._spec, self._lineup, self._parent = seated.spec, seated.lineup, parent
        self._pace, self._before_sending = Pace(self._spec, self._lineup), before_sending
        self._ahead, self._read = Ahead(self._spec, self._lineup), list[Batch | Task | None]()

    def next_task(self) -> Any:
        return self._read.pop(0) if self._read else self._parent.connection.recv()

    def send(self, message: object) -> None:
        self._before_sending()
        self._parent.send(message)

    def play(self, first: Batch) -> None:
        """With any later batches that have come, if their games can be in flight together."""
        batches, connection = [first], self._parent.connection
        while sum(it.count for it in batches) < self._ahead.wanted and connection.poll():
            task = connection.recv()
            (batches if isinstance(task, Batch) else self._read).append(task)
        with self._ahead.playing(batches, self._pace.watching) as done:
            for batch in batches:
                self._prepare(batch)
                self._answer(batch, self._lineup, [it for it in done if it.first in batch.games])
                self._stop_weighing()

    def overlap(self, first: Batch) -> bool:
        """Start each batch as it comes, until none is in flight. False if told to end."""
        parent, task = self._parent, first
        with (
            Lanes(self._lineup, in_step=False) as lanes,
            lanes.woken_by(parent.connection.fileno()),
        ):
            while task is not None:
                self._prepare(task)
                lanes.start(functools.partial(self._answer, task))
                while lanes and not parent.connection.poll():
                    lanes.turn()
                if not lanes:
                    self._stop_weighing()
                    return True
                task = parent.connection.recv()
        return False

    def _answer(self, batch: Batch, lineup: Lineup, done: Sequence[BatchPart] = ()) -> None:
        reply: Played | list[BatchPart] | Fault
        rest = dataclasses.replace(batch, finished=batch.finished.union(*(it.games for it in done)))
        try:
            parts = [*done, *play_unfinished(self._spec, lineup, rest, self._pace, self.send)]
            reply = parts if batch.finished else Played.of(self._spec, batch, parts)
        except StrictFault as stop:
            reply = stop.fault
        self.send(_Answer(batch.number, reply, self._ahead.wanted))

    def _prepare(self, batch: Batch) -> None:
        spec, lineup = self._spec, self._lineup
        if spec.strict:
            lineup.on_fault = _stop_at
        if batch.weighed and not supervision.weighed_since:
            shared, bots = lineup.context.shared, len(spec.entrants)
            blame = MemoryBlame(
                lineup.table, spec.limits.gigabytes, bots, lambda: shared.running.table
            )
            call_in_own_scopes(lineup, spec.entrants, blame.wrap)
            supervision.weighed_since = time.monotonic()

    def _stop_weighing(self) -> None:
        if supervision.weighed_since:
            call_in_own_scopes(self._lineup, self._spec.entrants)
            self._lineup.table.blame_above = supervision.weighed_since = 0


def _stop_at(fault: Fault, error: BaseException) -> None:
    raise StrictFault(fault)
