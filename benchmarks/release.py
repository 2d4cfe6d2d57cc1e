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

import llvmlite.binding

from benchmarks.commands import ROOT, railbird
from benchmarks.rates import one_core, require
from benchmarks.workloads import W4, W5

RELEASE = "918f762"
ROUNDS = 7
_WORKLOADS = ROOT / "benchmarks" / "workloads.py"
# The bots, up to a second of the release's hands, and whether the luck is left in.
CASES = {
    "W1, compiled": ([f"{_WORKLOADS}::CompiledShoveOrFold"] * 2, 4_000_000, True),
    "W2, compiled": ([f"{_WORKLOADS}::CompiledCheckDown"] * 2, 2_000_000, True),
    "W3, compiled": ([f"{_WORKLOADS}::CompiledAtRandom"] * 6, 500_000, True),
    "W1, Python": ([f"{_WORKLOADS}::ShoveOrFold"] * 2, 200_000, True),
    "W2, Python": ([f"{_WORKLOADS}::CheckDown"] * 2, 80_000, True),
    "W3, Python": ([f"{_WORKLOADS}::AtRandom"] * 6, 20_000, True),
    "push/fold bots": (["bob", "caller"], 4_000_000, True),
    "W4, raw": (W4, 500_000, True),
    "ahead and outs, raw": ([f"{_WORKLOADS}::Reader"] * 2, 250_000, True),
    "W4, adjusted": (W4, 250_000, False),
    "W5, adjusted": (W5, 50_000, False),
    "a new bot against tag": (["mine.py", "tag"], 80_000, False),
}
FIRST_COMMANDS = (
    ("match", "mine.py", "bob"),
    ("check", "mine.py"),
    ("cash", "mine.py", "tag", "--hands", "20k"),
    ("mtt", "mine.py", "tag@179", "--games", 20),
)

# Each answers a line of JSON with (a rate, what it found).
_CASH = """
import json, sys, tempfile, tournaments
for line in sys.stdin:
    bots, options = json.loads(line)
    with tempfile.TemporaryDirectory() as out:
        result = tournaments.cash(*bots, seed=1, workers=1, out=out, **options)
    print(json.dumps([result.hands / result.play_seconds, [it.value for it in result]]), flush=True)
"""
_RANKING = """
import json, sys, time, zlib, numpy as np
from evaluator import evaluate
decks = np.tile(np.arange(52, dtype=np.uint8), (1_000_000, 1))
hands = np.random.default_rng(1).permuted(decks, axis=1)[:, :7].copy()
evaluate(hands)
for repeats in map(int, sys.stdin):
    start = time.process_time()
    for _ in range(repeats):
        strengths = evaluate(hands)
    rate = repeats * len(hands) / (time.process_time() - start)
    print(json.dumps([rate, zlib.crc32(strengths)]), flush=True)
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
    def __init__(self, source: Path, script: str, home: str, **settings: str) -> None:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        variables = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1"} | settings
        super().__init__([sys.executable, "-P", "-c", script], cwd=home, env=variables, **pipes)

    def ask(self, question: Any) -> list[Any]:
        print(json.dumps(question), file=self.stdin, flush=True)
        return json.loads(self.stdout.readline())


def side_by_side(name: str, old: Side, new: Side, question: Any) -> None:
    """Print the median rates of the two, and the median of their ratio in each round."""
    rounds = []
    for number in range(ROUNDS):
        answers = {side: side.ask(question) for side in (old, new)[:: 1 if number % 2 else -1]}
        require(answers[old][1] == answers[new][1], f"{name}: both releases give the same result")
        rounds.append((answers[old][0], answers[new][0], answers[new][0] / answers[old][0]))
    before, now, ratio = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name:24}{before:13,.0f}{now:13,.0f}{ratio:7.2f}", flush=True)


@one_core()
def playing(release: Path, home: str) -> None:
    with Side(release, _CASH, home) as old, Side(ROOT, _CASH, home) as new:
        for name, (bots, hands, raw) in CASES.items():
            side_by_side(name, old, new, [bots, {"hands": hands, "raw": raw}])


@one_core()
def ranking(release: Path, home: str) -> None:
    features = llvmlite.binding.get_host_cpu_features()
    features.update({name: False for name in features if name.startswith(("avx512", "avx10"))})
    name = "a batch, AVX2 alone" if features.get("avx2") else "a batch"
    narrow = {"NUMBA_CPU_FEATURES": features.flatten()}
    with (
        Side(release, _RANKING, home, **narrow) as old,
        Side(ROOT, _RANKING, home, **narrow) as new,
    ):
        side_by_side(name, old, new, 30)


def first_commands(release: Path, home: str) -> None:
    """By the clock and on every core, each side from an empty cache of its own."""
    print("seconds, from cold")
    totals = [0.0, 0.0]
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        for command in FIRST_COMMANDS:
            seconds = [
                railbird(home, *command, cache=cache, source=source).seconds
                for cache, source in ((old, release), (new, ROOT))
            ]
            totals = [total + more for total, more in zip(totals, seconds, strict=True)]
            _print_seconds(command[0], *seconds)
    _print_seconds("all four", *totals)


def _print_seconds(name: str, before: float, now: float) -> None:
    print(f"{name:24}{before:13.1f}{now:13.1f}{before / now:7.2f}", flush=True)


def main() -> None:
    print(f"{'hands a second':24}{RELEASE:>13}{'now':>13}{'ratio':>7}")
    with first_release() as release, tempfile.TemporaryDirectory() as home:
        railbird(home, "new", "mine.py")
        for measure in (playing, ranking, first_commands):
            measure(release, home)


if __name__ == "__main__":
    main()
