"""Local workers. The first loads the bots, so that bad input is refused before a run exists.

In a pool every task gets one reply, even if its process is lost. A batch's is `Played`, the `Fault`
that stopped a strict run, `Lost` or `Broken`. One with `finished` games gets a list of the parts
that remained. None hands it back unplayed.
"""

import contextlib
import functools
import itertools
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import wait
from typing import Any

from evaluator.errors import InputError, Outage
from evaluator.machine import all_cores
from evaluator.versions import under_version
from harness.bot.pushfold import PushFoldBot, check_purity, plays_from_table
from harness.engine.faults import Fault, Strike
from harness.processes.child import Broken
from harness.processes.output import captured_output
from harness.processes.process import on_failure
from harness.processes.supervisor import Lost, compiling_meanwhile
from harness.programs.isolation.stand_ins import Isolated
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.building import refuse_while_importing
from tournaments.contests.entrants.scopes import activate
from tournaments.contests.entrants.supervising import loading_failure, method_for
from tournaments.contests.results.parts import Holdups
from tournaments.running.batches import Batch
from tournaments.running.errors import RunError, unless_broken
from tournaments.running.log import RunLog
from tournaments.running.spec import Spec
from tournaments.running.worker import Seated, Worker, WorkerSetup, finish

_IN_FLIGHT = 2  # tasks for a worker, so that it never waits for the next
_PURITY_SECONDS = 2.0


class LocalPool:
    """Processes on this machine. One that hangs, swells or dies is replaced.

    `first` is a worker that has been started already, and is now the pool's.
    """

    def __init__(
        self, setup: WorkerSetup, workers: int, first: Worker | None = None, name: str = "worker"
    ) -> None:
        self._setup, self._period, self._looked = setup, setup.spec.limits.period, 0.0
        self._names = (f"{name}-{number}" for number in itertools.count(2 if first else 1))
        self.holdups, self.finished = Holdups(), setup.finished  # which its owner clears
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
        if self._setup.sources.change:  # unless a worker has yet to say that the bot wrote it
            answered += self._replies({end for worker in self._workers for end in worker.ends})
        if change := self._setup.sources.change:
            raise RunError(f"{change} during the run. Put it back to go on, or start a new run.")
        return answered

    def answers(self, tasks: Iterable[Any], on_loss: Callable[[Any, Lost], None]) -> Iterator[Any]:
        """The replies, in order. A task that costs a worker goes out again, after `on_loss`."""
        coming, replies = iter(tasks), dict[Any, Any]()
        unsent, waiting = deque[Any](), deque[Any]()
        while (more := list(itertools.islice(coming, 4 * self.size - len(waiting)))) or waiting:
            unsent += more
            waiting += more
            while unsent and self.room:
                self.submit(unsent.popleft())
            for task, reply in self.poll(1):
                if isinstance(unless_broken(reply), Lost):
                    on_loss(task, reply)
                    unsent.appendleft(task)
                else:
                    replies[task] = reply
            while waiting and waiting[0] in replies:
                yield replies.pop(waiting.popleft())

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


class TaskPool(LocalPool):
    """For a job that plays a spec in its own way, and has no run. Close it when done."""

    def __init__(self, spec: Spec, workers: int) -> None:
        setup = WorkerSetup(spec)
        super().__init__(setup, workers, first_worker(setup))
        self.spec, self.sources = spec, setup.sources
        self._each = 1  # or a large task and a large reply would each wait for the other


def fault_behind(lost: Lost) -> Fault:
    if not lost.fault:
        raise RunError(f"A worker was lost: {lost.cause}.")
    return lost.fault


def first_worker(setup: WorkerSetup) -> Worker:
    """One that is ready for batches. The spec then has its traits, and its bots their texts."""
    refuse_while_importing("a run")
    spec = setup.spec
    checked = _preload(spec, setup.log) if method_for(spec.entrants) == "fork" else set()
    worker = ready_worker(setup, "worker-1")
    with on_failure(lambda: worker.close()):
        for place in sorted(set(range(len(spec.entrants))) - checked):
            # A bot that hangs, swells or crashes here is left to the games, where that is a fault.
            seconds = min(spec.limits.seconds or _PURITY_SECONDS, _PURITY_SECONDS)
            worker.limits = spec.limits._replace(seconds=seconds)
            if isinstance(unless_broken(worker.ask(functools.partial(_check_purity, place))), Lost):
                worker.close()
                worker = ready_worker(setup, "worker-1")
    worker.limits = spec.limits
    return worker


def ready_worker(setup: WorkerSetup, name: str) -> Worker:
    """A new worker that has loaded the bots. Later ones start from the same texts."""
    spec, worker = setup.spec, Worker(setup, name)
    with on_failure(worker.close):
        try:
            if isinstance(lost := unless_broken(worker.ask(_nothing)), Lost):
                worker.close()  # for the last of its output
                if lost.loading:
                    raise loading_failure(lost, spec.entrants, setup.log.printed)
                raise RunError(f"A worker was lost as it started: {lost.cause}.") from Outage()
        except InputError as error:
            if worker.table["loading"] and not isinstance(error, Outage):
                error.culprit = int(worker.table["called"])
            raise
    assert worker.ready
    spec.traits = worker.ready.traits
    for entrant, texts in zip(spec.entrants, worker.ready.texts, strict=True):
        entrant.files.sources = texts
    return worker


def _preload(spec: Spec, log: RunLog) -> set[int]:
    """Get all that is our own code ready, for each worker to inherit. Returns those bots."""
    ours = {place for place, entrant in enumerate(spec.entrants) if entrant.is_built_in}
    entries = [entrant.entries for entrant in spec.entrants]

    def compile_the_format() -> None:
        spec.format.play(Lineup([None] * len(entries), entries), 0, 0)

    with captured_output() as printed, under_version(spec.play_version):
        bots = [it.bot if place in ours else None for place, it in enumerate(spec.entrants)]
        with contextlib.ExitStack() as other_core:
            if all_cores() > 1:
                other_core.enter_context(compiling_meanwhile(compile_the_format))
            lineup = Lineup(bots, entries)
        spec.format.play(lineup, 0, 0)
        for place in ours:  # which may take a solver
            _check_purity(place, Seated(spec, lineup))
    log.from_worker("loading", "".join(printed))
    return ours


def _nothing(seated: Seated) -> None:
    pass


def _check_purity(place: int, seated: Seated) -> None:
    entrant, format, table = seated.spec.entrants[place], seated.spec.format, seated.lineup.table
    bot = entrant.bot
    if not isinstance(bot, PushFoldBot) or not plays_from_table(type(bot)):
        return
    game = format.stack, format.stakes, int(table.hand.players_left)
    if entrant.is_built_in:
        check_purity(bot, *game)
    elif not isinstance(bot, Isolated):  # whose host has checked it
        activate(entrant.scope)
        table.calls, table.called = table.calls + 1, place
        try:
            check_purity(bot, *game)
        except BaseException as error:  # any other, such as SystemExit, is a fault in play
            if isinstance(error, InputError | Strike):
                raise
        table.called = -1
