"""Times `solve_table` against its targets, each table in a new process with no solution cached."""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

MOST_BYTES = 10**9
NINE = [1000, 1500, 800, 2000, 1200, 600, 2500, 900, 1400]
PAID = [50, 30, 20]

# A name, the stacks, the ante at 50/100, the prizes, and the targets: % of the pool, and seconds.
TABLES = [
    ("four, on the bubble", [1000, 1500, 800, 2000], 0, PAID, 0.005, 2),
    ("four, in a satellite", [1200, 400, 1200, 1200], 0, [1, 1, 1], 0.005, 2),
    ("four, for chips", [1000, 1500, 800, 2000], 10, None, 0.005, 2),
    ("nine, three paid", NINE, 10, PAID, 0.02, 20),
    ("nine, for chips", NINE, 10, None, 0.02, 20),
    ("nine, short, all paid", [it // 4 for it in NINE], 10, range(9, 0, -1), 0.02, 20),
]


class Cost(NamedTuple):
    wall: float
    cpu: float
    cached: float  # the wall time of asking again
    peak_bytes: int

    def __str__(self) -> str:
        return (
            f"{self.wall:.1f} s ({self.cpu:.1f} CPU), {self.cached:.2f} s cached, "
            f"{self.peak_bytes / 1e6:.0f} MB"
        )


def measured(warm_up: Callable[[], Any], solve: Callable[[], Any]) -> tuple[Any, Cost]:
    """`warm_up` compiles. Solutions then go to an empty cache."""
    from evaluator.solvers import remembering

    with tempfile.TemporaryDirectory() as folder:
        remembering.cache_folder = lambda: Path(folder)
        warm_up()
        wall, cpu = time.perf_counter(), time.process_time()
        solution = solve()
        solved, cpu = time.perf_counter(), time.process_time() - cpu
        solve()
        cached = time.perf_counter() - solved
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return solution, Cost(
        solved - wall, cpu, cached, peak * (1 if sys.platform == "darwin" else 1024)
    )


def in_new_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def time_table(stacks: list[int], ante: int, prizes: Any) -> tuple[float, float, Cost]:
    from evaluator.solvers import solve_table

    solution, cost = measured(
        lambda: solve_table([5, 6, 7], 1, 2, prizes=[2, 1], deals=10_000),
        lambda: solve_table(stacks, 50, 100, ante, prizes=prizes),
    )
    percent = 100 / solution.pool
    return percent * solution.gains_low.max(), percent * solution.exploitability, cost


def main() -> None:
    for name, stacks, ante, prizes, most, seconds in TABLES:
        low, high, cost = in_new_process(time_table, stacks, ante, prizes)
        if high >= most:
            raise SystemExit(f"{name}: a seat can gain {high:.4f}% of the pool, over {most}%")
        verdict = "yes" if cost.wall < seconds and cost.peak_bytes < MOST_BYTES else "NO"
        print(f"{name:<22}{low:.4f}% to {high:.4f}%  {cost}  under {seconds} s: {verdict}")


if __name__ == "__main__":
    main()
