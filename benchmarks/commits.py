"""`python -m benchmarks.commits OLD NEW [WORD]` times any two commits in turns, to check a change.

A word chooses the cases whose names hold it.
"""

import compileall
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.cold import first_commands
from benchmarks.commands import ROOT, railbird
from benchmarks.rates import one_core
from benchmarks.seats import CASES, ROUNDS, Player


def checked_out(commit: str, folder: Path) -> Path:
    """With bytecode, as an installed package has."""
    folder.mkdir()
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    compileall.compile_dir(folder, quiet=2)
    return folder


def main(old: str, new: str, word: str = "") -> None:
    print(f"{'':24}{old:>13}{new:>13}   gain")
    with tempfile.TemporaryDirectory() as home:
        sources = [checked_out(it, Path(home, at)) for it, at in ((old, "old"), (new, "new"))]
        railbird(home, "new", "mine.py")
        with one_core(), Player(sources[0], home) as first, Player(sources[1], home) as second:
            for case in (it for it in CASES if word in it):
                rounds = [(first.play(case), second.play(case)) for _ in range(ROUNDS)]
                before, now = (statistics.median(it[side][0] for it in rounds) for side in (0, 1))
                gain = statistics.median(after[0] / earlier[0] for earlier, after in rounds)
                remark = "  the results differ" * (rounds[0][0][1] != rounds[0][1][1])
                print(f"{case:24}{before:13,.0f}{now:13,.0f}{gain:7.2f}{remark}", flush=True)
        if word not in "cold start":
            return
        before, now = (sum(first_commands(home, source).values()) for source in sources)
        print(f"{'cold start, seconds':24}{before:13.1f}{now:13.1f}{before / now:7.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
