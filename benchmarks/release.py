"""Rates of play, of ranking and of `report --all`, beside the first release.

Each side is a process of its own, and they take turns. Both must give the same results.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import llvmlite.binding

from benchmarks.commands import ROOT, railbird
from benchmarks.first_release import first_release, in_turn, print_heading, print_row
from benchmarks.rates import one_core
from benchmarks.workloads import W4, W5

ROUNDS = 7
_WORKLOADS = ROOT / "benchmarks" / "workloads.py"
# The bots, a second or two of the release's hands at most, and whether the luck is left in.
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
    "W5, adjusted": (W5, 100_000, False),
    "a new bot against tag": (["mine.py", "tag"], 80_000, False),
}
REPORT_HANDS = 1_000_000  # one round of these takes the release about a minute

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


class Server(subprocess.Popen[str]):
    """One of those scripts, running on the packages in `source`."""

    def __init__(self, source: Path, script: str, home: str, **settings: str) -> None:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        variables = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1"} | settings
        super().__init__([sys.executable, "-P", "-c", script], cwd=home, env=variables, **pipes)

    def ask(self, question: Any) -> Any:
        print(json.dumps(question), file=self.stdin, flush=True)
        if not (answer := self.stdout.readline()):
            raise SystemExit("One of the two releases stopped without an answer.")
        return json.loads(answer)


def side_by_side(name: str, old: Server, new: Server, question: Any) -> None:
    print_row(name, *in_turn(name, lambda side: side.ask(question), old, new, ROUNDS))


@one_core()
def playing(release: Path, home: str) -> None:
    with Server(release, _CASH, home) as old, Server(ROOT, _CASH, home) as new:
        for name, (bots, hands, raw) in CASES.items():
            side_by_side(name, old, new, [bots, {"hands": hands, "raw": raw}])


@one_core()
def ranking(release: Path, home: str) -> None:
    features = llvmlite.binding.get_host_cpu_features()
    features.update({name: False for name in features if name.startswith(("avx512", "avx10"))})
    name = "ranking a batch, AVX2 alone" if features.get("avx2") else "ranking a batch"
    narrow = {"NUMBA_CPU_FEATURES": features.flatten()}
    with (
        Server(release, _RANKING, home, **narrow) as old,
        Server(ROOT, _RANKING, home, **narrow) as new,
    ):
        side_by_side(name, old, new, 30)


def reporting(release: Path, home: str) -> None:
    """The whole command by the clock, on every core, of a run of W4 that the release stored."""
    run = Path(home, "reported")
    railbird(home, "cash", *W4, "--hands", REPORT_HANDS, "--seed", 1, "--out", run, source=release)

    def rate(source: Path) -> tuple[float, Any]:
        done = railbird(home, "report", run, "--all", "--json", source=source)
        overall = [each["overall"] for each in done.result["breakdowns"].values()]
        totals = [(row["hands"], round(row["bb_per_100"], 6)) for row in overall]
        return REPORT_HANDS / done.seconds, totals

    for source in (release, ROOT):  # to compile
        railbird(home, "report", run, "--sample", 1, source=source)
    print_row("report --all", *in_turn("report --all", rate, release, ROOT, rounds=1))


def main() -> None:
    print_heading("hands a second")
    with first_release() as release, tempfile.TemporaryDirectory() as home:
        railbird(home, "new", "mine.py")
        for measure in (playing, ranking, reporting):
            measure(release, home)


if __name__ == "__main__":
    main()
