"""Drawn tables beside one fixed table: their speed and memory with 100 entries, and with 1,000.

    python -m benchmarks.drawn [WORKERS]

Every entry has a name of its own, and the live board is drawn.
"""

import sys
import tempfile

from benchmarks.commands import railbird
from benchmarks.rates import require

LEAST_RATIO = 0.7
SEATS = 6
WORKLOADS = {"tag": ((), 6_000_000), "random": (("--raw",), 24_000_000)}


def main() -> None:
    common = "--seed", 1, "--json", "--game-hands", 1000, "--workers", *(sys.argv[1:] or [1])
    with tempfile.TemporaryDirectory() as home:
        for bot, (options, hands) in WORKLOADS.items():
            table = "cash", *[bot] * SEATS, *options, *common, "--hands"
            railbird(home, *table, 1000)  # which compiles
            fixed = railbird(home, *table, hands).result
            rate = fixed["hands"] / fixed["play_seconds"]
            print(f"{bot}, one table: {rate:,.0f} hands a second")
            for entries in 100, 1000:
                each = "--seats", SEATS, "--hands", hands * SEATS // entries
                run = railbird(home, "league", *[bot] * entries, *each, *options, *common)
                result, half = run.result, len(run.megabytes) // 2
                level = sum(it["low"] <= 0 <= it["high"] for it in result["standings"])
                require(level >= 0.9 * entries, "copies of one bot come out level")
                ratio = result["hands"] / result["play_seconds"] / rate
                early, peak = max(run.megabytes[:half]), max(run.megabytes)
                require(peak < 1.1 * early, "memory is flat")
                verdict = "meets" if ratio >= LEAST_RATIO else "MISSES"
                target = f", which {verdict} the target of {LEAST_RATIO}" * (entries == 100)
                print(
                    f"  {entries:,} entries: {ratio:.2f} times that{target}. {early:.0f} MB by "
                    f"half way, {peak:.0f} MB at most, {run.seconds:.0f} s in all"
                )


if __name__ == "__main__":
    main()
