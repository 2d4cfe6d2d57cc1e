"""This code beside the first release, taking turns on one core: `python -m benchmarks.release`.

The release comes from git's history. Each side is a process that stays alive between its turns.
"""

import contextlib
import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.commands import ROOT
from benchmarks.rates import one_core, require

RELEASE = "918f762"
ROUNDS = 7
_WORKLOADS = ROOT / "benchmarks" / "workloads.py"
# The bots, and about half a second of hands.
CASES = {
    "W1, compiled": ([f"{_WORKLOADS}::CompiledShoveOrFold"] * 2, 5_000_000),
    "W2, compiled": ([f"{_WORKLOADS}::CompiledCheckDown"] * 2, 3_000_000),
    "W3, compiled": ([f"{_WORKLOADS}::CompiledAtRandom"] * 6, 700_000),
    "W1, Python": ([f"{_WORKLOADS}::ShoveOrFold"] * 2, 300_000),
    "W2, Python": ([f"{_WORKLOADS}::CheckDown"] * 2, 120_000),
    "W3, Python": ([f"{_WORKLOADS}::AtRandom"] * 6, 30_000),
}
_SIDE = """
import json, sys, tempfile, tournaments
for line in sys.stdin:
    bots, options = json.loads(line)
    with tempfile.TemporaryDirectory() as out:
        result = tournaments.cash(*bots, seed=1, workers=1, out=out, **options)
    print(json.dumps([result.hands / result.play_seconds, [it.value for it in result]]), flush=True)
"""


@contextlib.contextmanager
def first_release() -> Iterator[Path]:
    """A folder that holds its source."""
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE])
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(fileobj=io.BytesIO(archive)) as files,
    ):
        files.extractall(folder, filter="data")
        yield Path(folder)


class Side(subprocess.Popen[str]):
    def __init__(self, source: Path) -> None:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        variables = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1"}
        super().__init__([sys.executable, "-P", "-c", _SIDE], env=variables, **pipes)

    def cash(self, bots: list[str], **options: Any) -> tuple[float, list[float]]:
        """(hands a second, each bot's result)."""
        print(json.dumps([bots, options]), file=self.stdin, flush=True)
        return tuple(json.loads(self.stdout.readline()))


def side_by_side(old: Side, new: Side, bots: list[str], **options: Any) -> tuple[float, ...]:
    """The median rates of the two, and the median of their ratio in each round."""
    rounds = []
    for number in range(ROUNDS):
        played = {
            side: side.cash(bots, **options) for side in (old, new)[:: 1 if number % 2 else -1]
        }
        require(played[old][1] == played[new][1], "both releases give the same result")
        rounds.append((played[old][0], played[new][0], played[new][0] / played[old][0]))
    return tuple(map(statistics.median, zip(*rounds, strict=True)))


@one_core()
def main() -> None:
    print(f"{'hands a second':16}{RELEASE:>12}{'now':>12}{'ratio':>7}")
    with first_release() as source, Side(source) as old, Side(ROOT) as new:
        for name, (bots, hands) in CASES.items():
            before, now, ratio = side_by_side(old, new, bots, hands=hands, raw=True)
            print(f"{name:16}{before:12,.0f}{now:12,.0f}{ratio:7.2f}", flush=True)


if __name__ == "__main__":
    main()
