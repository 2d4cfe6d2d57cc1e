"""The default report on runs of 100 million hands: `python -m benchmarks.report [HANDS]`.

Each figure is for the whole command, start-up included, with the engine compiled.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import tournaments
from benchmarks.rates import require
from evaluator.inputs import parse_count
from tournaments.contests.results.standings import Result

HANDS = 100_000_000
LIMIT = 10.0  # seconds
SIX = ["random@2", "station", "folder", "bob", "caller"]


def timed_report(run: Path, *options: str) -> tuple[float, float, str]:
    """Wall seconds, CPU seconds, and what was printed."""
    command = [sys.executable, "-m", "tournaments", "report", str(run), *options]
    before = os.times()
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[:4]) - sum(before[:4]), printed


def measure(name: str, result: Result) -> None:
    report = json.loads(timed_report(result.run, "--json")[2])  # this also compiles
    require(report["standings"] == result.to_json()["standings"], f"{name}: the standings")
    overall = [each["overall"] for each in report["breakdowns"].values()]
    won = [row["bb_per_100"] * row["hands"] for row in overall]
    require(len(won) == len(result.bots) and abs(sum(won)) < 1e-6 * max(won), f"{name}: the chips")
    seconds, cpu, printed = timed_report(result.run)
    require(printed.count("Costliest hands") == len(result.bots), f"{name}: the breakdowns")
    page_seconds, page_cpu, _ = timed_report(result.run, "--html")
    print(
        f"{name:20}{result.hands:13,} hands, {report['sample']['hands']:,} sampled: "
        f"report {seconds:.1f} s ({'within' if seconds < LIMIT else 'OVER'} {LIMIT:.0f} s, "
        f"{cpu:.1f} s of CPU), --html {page_seconds:.1f} s ({page_cpu:.1f} s of CPU)"
    )


def main(hands: int = HANDS) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # These games last a little over 160 hands.
        long = tournaments.run("alice-vs-bob", games=hands // 160, seed=1, out=f"{folder}/long")
        measure("long freezeouts", long)
        short = tournaments.match("bob", "station", games=hands, seed=1, out=f"{folder}/short")
        measure("one-hand freezeouts", short)
        six = tournaments.cash(*SIX, hands=hands, raw=True, seed=1, out=f"{folder}/six")
        measure("six-seat cash", six)


if __name__ == "__main__":
    main(*(parse_count(given, "hands", low=1000) for given in sys.argv[1:2]))
