"""Drawn tables beside one fixed table: their speed and memory with 100 entries, and with 1,000.

    python -m benchmarks.drawn

Every entry has a name of its own, and the live board is drawn. The time is that of the processor,
in the coordinator and its one worker together, less what a run of few hands takes.
"""

import os
import tempfile

from benchmarks.commands import Measured, railbird
from benchmarks.rates import require

LEAST_RATIO = 0.7
SEATS = 6
WORKLOADS = {"tag": ((), 6_000_000), "random": (("--raw",), 24_000_000)}
COMMON = "--seed", 1, "--json", "--game-hands", 1000, "--workers", 1


def timed(home: str, hands: int, *command: object) -> tuple[Measured, float]:
    """A run, and its hands a second. The first of the short ones may compile."""
    clocks = []
    for length in 1, 1, hands:
        run = railbird(home, *command, *COMMON, "--hands", length)
        clocks.append(sum(os.times()[2:4]))
    return run, run.result["hands"] / (clocks[2] - 2 * clocks[1] + clocks[0])


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        for bot, (options, hands) in WORKLOADS.items():
            _, fixed = timed(home, hands, "cash", *[bot] * SEATS, *options)
            print(f"{bot}, one table: {fixed:,.0f} hands a second")
            for entries in 100, 1000:
                league = "league", *[bot] * entries, "--seats", SEATS, *options
                run, rate = timed(home, hands * SEATS // entries, *league)
                level = sum(it["low"] <= 0 <= it["high"] for it in run.result["standings"])
                require(level >= 0.9 * entries, "copies of one bot come out level")
                early, peak = max(run.megabytes[: len(run.megabytes) // 2]), max(run.megabytes)
                require(peak < 1.1 * early, "memory is flat")
                verdict = "meets" if rate >= LEAST_RATIO * fixed else "MISSES"
                target = f", which {verdict} the target of {LEAST_RATIO}" * (entries == 100)
                print(
                    f"  {entries:,} entries: {rate / fixed:.2f} times that{target}. {early:.0f} MB "
                    f"by half way, {peak:.0f} MB at most, {run.seconds:.0f} s in all"
                )


if __name__ == "__main__":
    main()
