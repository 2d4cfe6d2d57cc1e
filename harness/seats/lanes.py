"""Many games in flight in one process. Each lane is a lineup of its own, in a greenlet."""

import collections
import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from greenlet import getcurrent, greenlet

from harness.seats.driver import Abandoned, Context
from harness.seats.generators import Generators
from harness.seats.lineup import Lineup

Job = Callable[[Lineup], None]
TENTATIVE_LANES = 256


class Failed(Abandoned):
    """In tentative lanes, a process has crashed, swollen or been slow in one of many calls."""


class _Hub(NamedTuple):
    switch: Callable[[object], int]
    tentative: bool


def is_tentative(context: Context) -> bool:
    """Whether a seat may raise `Abandoned` here, to have the game played in turn instead."""
    return bool(context.shared.in_step and context.shared.in_step.tentative)


class Lanes:
    """Use it in a `with` block. Only one greenlet, the hub, may have a lineup's lanes.

    Lanes `in_step` wait for each other at a BatchBot's seat. Others wait on the event loop, and
    come back in no set order.
    """

    def __init__(self, lineup: Lineup, *, in_step: bool, tentative: bool = False) -> None:
        self._lineup, self._shared, self._in_step = lineup, lineup.context.shared, in_step
        self._idle, self._busy = lineup.lanes[::-1], dict[Lineup, greenlet]()
        self._tentative, self.steps = tentative, 0

    def __enter__(self) -> Self:
        shared, hub = self._shared, _Hub(getcurrent().switch, self._tentative)
        shared.in_step, shared.overlapping = (hub, None) if self._in_step else (None, hub)
        self._generators = Generators().use()
        return self

    def __exit__(self, *_: object) -> None:
        for lane, parked in list(self._busy.items()):
            with contextlib.suppress(Abandoned):
                parked.throw(Abandoned)
            lane.table.called = -1
        for queue in self._shared.queues:
            queue.clear()
        self._shared.in_step = self._shared.overlapping = None
        self._shared.running = self._lineup.context
        self._generators.use()

    def __len__(self) -> int:
        return len(self._busy)

    def start(self, job: Job) -> None:
        """Run it on an idle lane, until it ends or has to wait."""
        lane = self._idle.pop() if self._idle else self._lineup.add_lane()
        lane.on_fault = self._lineup.on_fault

        def run(_: int) -> None:
            try:
                job(lane)
            finally:
                del self._busy[lane]
                self._idle.append(lane)

        self._busy[lane] = greenlet(run)
        lane.context.resume = self._busy[lane].switch
        self._resume([lane.context], [0])

    def play_in_step(self, jobs: Sequence[Job], most: int) -> None:
        """To their ends, `most` at a time. Who is in each batch follows from the jobs alone."""
        waiting = collections.deque(jobs)
        while waiting or self._busy:
            while waiting and len(self._busy) < most:
                self.start(waiting.popleft())
            self.steps += 1
            for queue in self._shared.queues:
                if queue.waiting:
                    self._resume(*queue.answer())

    def turn(self) -> None:
        """Wait for a moment at most, and play on in the lanes whose waits are over."""
        from harness.seats.waiting import event_loop

        loop = event_loop()
        loop.turn()
        over = [wait.context for wait in loop.waits if wait.is_over]
        self._resume(over, [0] * len(over))

    @contextlib.contextmanager
    def woken_by(self, descriptor: int) -> Iterator[None]:
        """In this block a turn ends when there is something to read there."""
        from harness.seats.waiting import event_loop

        loop = event_loop()
        loop.add_reader(descriptor, loop.stop)
        try:
            yield
        finally:
            loop.remove_reader(descriptor)

    def _resume(self, contexts: list[Context], replies: list[int]) -> None:
        shared = self._shared
        for context, reply in zip(contexts, replies, strict=True):
            shared.running = context
            if queue := context.resume(reply):
                queue.waiting.append(context)
        shared.running = self._lineup.context
