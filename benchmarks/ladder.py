"""A ladder of 50: with nothing to do, and with one new entry. And what the sandbox costs a decision.

    python -m benchmarks.ladder [ENTRIES]

The entries are plain Python bots, in the sandbox. The new entry is timed beside a gauntlet of the
same pairings. Decisions are timed on one core.
"""

import contextlib
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import psutil

from benchmarks.commands import Measured, railbird
from benchmarks.programs import CALLER, decisions
from benchmarks.rates import one_core, require
from harness.processes.sandbox import why_no_sandbox

ENTRY = """
from harness import Bot

class Entry(Bot):
    def act(self, spot):
        return spot.all_in() if spot.random() < {} else spot.fold()
"""
GAME = "--cash", "--hands", 100, "--game-hands", 10, "--workers", 1, "--json"


def verdict(figure: float, target: float) -> str:
    return f"{'meets' if figure <= target else 'MISSES'} the target of {target:g}"


def with_cpu_seconds(job: Callable[[], Measured]) -> tuple[Measured, float]:
    """Sampled while they run, since Linux counts a killed sandbox's time towards nobody."""
    used: dict[psutil.Process, float] = {}
    with ThreadPoolExecutor() as threads:
        running = threads.submit(job)
        while not wait([running], 0.2).done:
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    used[process] = sum(process.cpu_times()[:2])
    return running.result(), sum(used.values())


def a_decision(folder: Path) -> None:
    (folder / "caller.py").write_text(CALLER)
    rounds = [
        [decisions("caller.py", folder, **{how: True}) for how in ("isolate", "sandbox")]
        for _ in range(5)
    ]
    wall, cpu = (statistics.median(a[clock] / b[clock] for a, b in rounds) for clock in (0, 1))
    print(
        f"A sandboxed decision costs {cpu:.2f} times an isolated one in CPU time ({wall:.2f} by "
        f"the wall), which {verdict(cpu, 1.2)}."
    )


def a_ladder(folder: Path, size: int) -> None:
    def ladder(*more: object) -> Measured:
        return railbird(folder, "ladder", "entries", "--out", "club", *GAME, *more)

    def hand_in(number: int) -> Path:
        (file := folder / f"entries/entry{number}.py").write_text(ENTRY.format(number / (size + 1)))
        return file

    (folder / "entries").mkdir()
    files = [hand_in(number) for number in range(size)]
    first = ladder("--no-isolate")  # only to fill the club
    require(first.result["new_pairings"] == size * (size - 1) // 2, "all meet")
    before = sum(os.times()[2:4])
    again = [ladder() for _ in range(5)]
    cpu = (sum(os.times()[2:4]) - before) / len(again)
    require(all(it.result["standings"] == first.result["standings"] for it in again), "no change")
    seconds = statistics.median(it.seconds for it in again)
    print(
        f"An unchanged ladder of {size} takes {seconds:.2f} s ({cpu:.2f} s of CPU time), "
        f"which {verdict(seconds, 2)}."
    )

    gauntlet = "league", hand_in(size), *files, "--gauntlet", "--sandbox", *GAME
    alone, alone_cpu = with_cpu_seconds(lambda: railbird(folder, *gauntlet))
    joined, joined_cpu = with_cpu_seconds(lambda: ladder("--sandbox"))
    require(joined.result["new_pairings"] == size, "only the new entry plays")
    require(joined.result["hands"] - first.result["hands"] == alone.result["hands"], "equal play")
    ratio = joined_cpu / alone_cpu
    print(
        f"A new entry takes {joined_cpu:.1f} s of CPU time, and its {size} pairings alone "
        f"{alone_cpu:.1f} s: {ratio:.2f} times ({joined.seconds / alone.seconds:.2f} by the wall), "
        f"which {verdict(ratio, 1.2)}."
    )


def main() -> None:
    if why := why_no_sandbox():
        print(f"Skipped, since {why}.")
        return
    with tempfile.TemporaryDirectory() as name:
        with one_core():
            a_decision(Path(name))
        a_ladder(Path(name), int(sys.argv[1]) if sys.argv[1:] else 50)


if __name__ == "__main__":
    main()
