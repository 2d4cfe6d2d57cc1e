"""Hands a second on one core, for bots that look at their cards and for those that do not."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.commands import ROOT, railbird
from benchmarks.rates import one_core
from benchmarks.workloads import W4, W5

ROUNDS = 7
_WORKLOADS = ROOT / "benchmarks" / "workloads.py"


def _cash(bots: list[str], hands: int, **options: bool) -> tuple[str, list[str], dict[str, Any]]:
    return "cash", bots, {"hands": hands, **options}


def _workload(name: str, seats: int, hands: int) -> tuple[str, list[str], dict[str, Any]]:
    return _cash([f"{_WORKLOADS}::{name}"] * seats, hands, raw=True)


# The format, its bots and its options, for about half a second of play.
CASES = {
    "W1, compiled": _workload("CompiledShoveOrFold", 2, 4_000_000),
    "W2, compiled": _workload("CompiledCheckDown", 2, 2_000_000),
    "W3, compiled": _workload("CompiledAtRandom", 6, 500_000),
    "W1, Python": _workload("ShoveOrFold", 2, 200_000),
    "W2, Python": _workload("CheckDown", 2, 150_000),
    "W3, Python": _workload("AtRandom", 6, 40_000),
    "push/fold bots": _cash(["bob", "caller"], 4_000_000, raw=True),
    "W4, raw": _cash(W4, 1_000_000, raw=True),
    "ahead and outs, raw": _workload("Reader", 2, 500_000),
    "W4, adjusted": _cash(W4, 500_000),
    "W4, recorded": _cash(W4, 300_000, record=True),
    "W5, adjusted": _cash(W5, 100_000),
    "a new bot against tag": _cash(["mine.py", "tag"], 80_000),
    **{
        f"turbos of nine {bot}": ("mtt", [f"{bot}@9"], {"structure": "turbo", "games": games})
        for bot, games in {"icm": 150, "shark": 200, "nash": 3000}.items()
    },
}
REPORT_HANDS = 1_000_000

_SCRIPT = """
import json, sys, tempfile, tournaments
for line in sys.stdin:
    format, bots, options = json.loads(line)
    with tempfile.TemporaryDirectory() as out:
        result = getattr(tournaments, format)(*bots, seed=1, workers=1, out=out, **options)
    print(json.dumps([result.hands / result.play_seconds, [it.value for it in result]]), flush=True)
"""


class Player(subprocess.Popen[str]):
    """A process that plays the CASES with the packages in `source`."""

    def __init__(self, source: Path, home: str) -> None:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        variables = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1"}
        super().__init__([sys.executable, "-P", "-c", _SCRIPT], cwd=home, env=variables, **pipes)

    def play(self, case: str) -> tuple[float, list[float]]:
        """(hands a second, the standings)."""
        print(json.dumps(CASES[case]), file=self.stdin, flush=True)
        rate, standings = json.loads(self.stdout.readline())
        return rate, standings


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        railbird(home, "new", "mine.py")
        with one_core(), Player(ROOT, home) as player:
            for case in (it for it in CASES if it[:2] not in ("W1", "W2", "W3")):  # see `engine`
                rate = statistics.median(player.play(case)[0] for _ in range(ROUNDS))
                print(f"{case:24}{rate:13,.0f}", flush=True)
        railbird(home, "cash", *W4, "--hands", REPORT_HANDS, "--seed", 1, "--out", "run")
        railbird(home, "report", "run", "--sample", 1)  # to compile
        rate = REPORT_HANDS / railbird(home, "report", "run", "--all").seconds
        print(f"{'report --all':24}{rate:13,.0f}")


if __name__ == "__main__":
    main()
