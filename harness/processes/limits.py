"""The limits on time and memory, what each counts, and whose memory it is."""

import collections
import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import psutil

from harness.engine.faults import Strike
from harness.engine.table import Table
from harness.processes.process import weight

_LOOK_SECONDS = 0.1
_LOADING_SECONDS = 10  # at least; otherwise ten times the limit for a decision


class Limits(NamedTuple):
    """For one call to a bot, and for the memory that a process takes on. 0 is no limit.

    `bank` is the seconds past the limit that each bot may take in all in one game.
    """

    seconds: float
    gigabytes: float
    bank: float = 0.0

    @property
    def loading_seconds(self) -> float:
        return self.seconds and max(10 * self.seconds, _LOADING_SECONDS)

    @property
    def period(self) -> float:
        """How often a child is looked at."""
        return min(_LOOK_SECONDS, self.seconds / 10 or _LOOK_SECONDS)


def check_memory(used: int, gigabytes: float, certain: bool) -> None:
    if 0 < gigabytes * 1e9 < used:
        raise Strike("memory", f"used more than the memory_limit of {gigabytes:g} GB", certain)


class Stopwatch:
    """Counts only the time that its owner was there to see. Its owner reads it every `period`, so
    a much longer gap means that the machine stood still, and that time is nobody's."""

    def __init__(self, period: float) -> None:
        self._longest_gap = 3 * period
        self._seconds, self._read_at = 0.0, time.monotonic()

    def read(self) -> float:
        before, self._read_at = self._read_at, time.monotonic()
        self._seconds += min(self._read_at - before, self._longest_gap)
        return self._seconds


def memory_in_use() -> int:
    return weight(psutil.Process())


@contextlib.contextmanager
def uncounted(table: Table) -> Iterator[None]:
    """What the process takes on in this block does not count against the memory limit."""
    floor, table.memory_floor = table.memory_floor, 0
    before = floor and memory_in_use()
    yield
    if floor:
        table.memory_floor = floor + memory_in_use() - before


class MemoryBlame:
    """Weighs the process around each call into a Python bot, for one batch.

    When the limit is passed, the bot in whose calls most of it grew gets the strike, at its latest
    call. If none has grown by much, the memory is from earlier batches, and nobody is blamed.
    `running` gives the table of the game that is being played, where several are in flight.
    """

    def __init__(
        self, table: Table, gigabytes: float, bots: int, running: Callable[[], Table]
    ) -> None:
        self._table, self._gigabytes, self._running = table, gigabytes, running
        self._least = int(gigabytes * 1e9 / (2 * bots))
        self._grown: collections.Counter[int] = collections.Counter()
        self._latest: dict[int, tuple[int, int, int]] = {}
        self._process = psutil.Process()
        table.blame_above = weight(self._process) + self._least

    def wrap(self, bot: int, function: Callable[[Any], int]) -> Callable[[Any], int]:
        table = self._table

        def weighed(argument: Any) -> int:
            before = weight(self._process)
            rivals = max((it for other, it in self._grown.items() if other != bot), default=0)
            table.blame_above = before - self._grown[bot] + max(rivals, self._least)
            own, counted = self._running(), self._grown.total()
            self._latest[bot] = own.game, own.hand.hand_number, own.calls
            floor, reply = table.memory_floor, function(argument)
            after = weight(self._process)
            meanwhile = self._grown.total() - counted  # in other games
            self._grown[bot] += after - before - meanwhile - (table.memory_floor - floor)
            table.blame_above = after + self._least  # for a compiled bot, which keeps nothing
            self._blame(after)
            return reply

        return weighed

    def _blame(self, memory: int) -> None:
        table, [(heaviest, grown)] = self._table, self._grown.most_common(1)
        if grown >= self._least:
            try:
                check_memory(memory - table.memory_floor, self._gigabytes, True)
            except Strike:
                own = self._running()
                own.called = heaviest
                own.game, own.hand.hand_number, own.calls = self._latest[heaviest]
                raise
