"""Two workers against one with the board live, and what watching costs."""

import os
import statistics
import tempfile
import time

import tournaments
from benchmarks.commands import railbird
from benchmarks.rates import require

CASH = ("cash", "random@6", "--raw", "--seed", 1, "--json", "--hands")


def two_against_one(home: str) -> None:
    railbird(home, *CASH, 1000)
    ratios = []
    for _ in range(3):
        one, two = (railbird(home, *CASH, "12m", "--workers", count).result for count in (1, 2))
        require(one["standings"] == two["standings"], "the standings are the same")
        ratios.append(one["play_seconds"] / two["play_seconds"])
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"two workers against one  {statistics.median(ratios):.2f} times ({spread})")


def watching(home: str) -> None:
    """The time limit is kept by the coordinator, so all of its CPU time bounds the limit's cost."""
    tournaments.cash("station@2", raw=True, hands=1000, out=f"{home}/warm")
    own, workers = time.process_time(), sum(os.times()[2:4])
    tournaments.cash("station@2", raw=True, hands="30m", workers=2, out=f"{home}/watched")
    share = (time.process_time() - own) / (sum(os.times()[2:4]) - workers)
    print(f"the coordinator takes    {share:.1%} of the workers' CPU time, watching and storing")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        for measure in (two_against_one, watching):
            measure(home)


if __name__ == "__main__":
    main()
