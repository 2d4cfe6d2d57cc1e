"""Timing shared by the benchmarks."""

import contextlib
import os
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any


def median_seconds(*jobs: Callable[[], Any], rounds: int = 5) -> list[tuple[float, Any]]:
    """Each job's median CPU time and last result. Jobs take turns, after a round to warm up."""
    results = [job() for job in jobs]
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.process_time()
            results[index] = job()
            times[index].append(time.process_time() - start)
    return list(zip(map(statistics.median, times), results, strict=True))


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """This process, and those that it starts, share one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"Wrong result: {what}")
