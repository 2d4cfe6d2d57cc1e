"""Two workers against one, ten times the games, and what the time limit costs. The board is live."""

import statistics
import tempfile

from benchmarks.commands import railbird
from benchmarks.rates import require

CASH = ("cash", "random@6", "--raw", "--seed", 1, "--json", "--hands")
VARIANTS = {
    "one": ("--workers", 1),
    "two": ("--workers", 2),
    "unlimited": ("--workers", 2, "--time-limit", 0),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        railbird(home, *CASH, 1000)
        seconds: dict[str, list[float]] = {name: [] for name in VARIANTS}
        standings = []
        for _ in range(5):
            for name, options in VARIANTS.items():
                result = railbird(home, *CASH, "10m", *options).result
                seconds[name].append(result["play_seconds"])
                standings.append(result["standings"])
        require(all(each == standings[0] for each in standings), "the standings are the same")
        one, two, unlimited = map(statistics.median, seconds.values())
        print(f"two workers against one  {one / two:.2f} times")
        print(f"the time limit costs     {two / unlimited - 1:+.1%}")
        short, long = (
            railbird(home, "run", "alice-vs-bob", "--json", "--games", games)
            for games in ("200k", "2m")
        )
        times = long.result["play_seconds"] / short.result["play_seconds"]
        print(
            f"ten times the games      {times:.1f} times the time, {max(long.megabytes):.0f} MB against {max(short.megabytes):.0f} MB"
        )


if __name__ == "__main__":
    main()
