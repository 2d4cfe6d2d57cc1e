"""The limits on time and memory, and what each counts."""

import time
from typing import NamedTuple

from harness.engine.faults import Strike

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
        self.restart()

    def restart(self) -> None:
        self._seconds, self._read_at = 0.0, time.monotonic()

    def read(self) -> float:
        before, self._read_at = self._read_at, time.monotonic()
        self._seconds += min(self._read_at - before, self._longest_gap)
        return self._seconds
