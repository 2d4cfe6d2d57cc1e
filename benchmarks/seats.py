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
# The bots, about half a second of hands, and whether the luck is left in.
CASES = {
    "W1, compiled": ([f"{_WORKLOADS}::CompiledShoveOrFold"] * 2, 4_000_000, True),
    "W2, compiled": ([f"{_WORKLOADS}::CompiledCheckDown"] * 2, 2_000_000, True),
    "W3, compiled": ([f"{_WORKLOADS}::CompiledAtRandom"] * 6, 500_000, True),
    "W1, Python": ([f"{_WORKLOADS}::ShoveOrFold"] * 2, 200_000, True),
    "W2, Python": ([f"{_WORKLOADS}::CheckDown"] * 2, 80_000, True),
    "W3, Python": ([f"{_WORKLOADS}::AtRandom"] * 6, 20_000, True),
    "push/fold bots": (["bob", "caller"], 4_000_000, True),
    "W4, raw": (W4, 1_000_000, True),
    "ahead and outs, raw": ([f"{_WORKLOADS}::Reader"] * 2, 500_000, True),
    "W4, adjusted": (W4, 500_000, False),
    "W5, adjusted": (W5, 100_000, False),
    "a new bot against tag": (["mine.py", "tag"], 80_000, False),
}
REPORT_HANDS = 1_000_000

_SCRIPT = """
import json, sys, tempfile, tournaments
for line in sys.stdin:
    bots, hands, raw = json.loads(line)
    with tempfile.TemporaryDirectory() as out:
        result = tournaments.cash(*bots, hands=hands, raw=raw, seed=1, workers=1, out=out)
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
            for case in CASES:
                rate = statistics.median(player.play(case)[0] for _ in range(ROUNDS))
                print(f"{case:24}{rate:13,.0f}", flush=True)
        railbird(home, "cash", *W4, "--hands", REPORT_HANDS, "--seed", 1, "--out", "run")
        railbird(home, "report", "run", "--sample", 1)  # to compile
        rate = REPORT_HANDS / railbird(home, "report", "run", "--all").seconds
        print(f"{'report --all':24}{rate:13,.0f}")


if __name__ == "__main__":
    main()
