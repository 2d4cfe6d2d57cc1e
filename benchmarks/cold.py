"""What a new user waits for, beside the first release, and what the look-up tables cost.

Whole commands are timed by the clock, on every core.
"""

import functools
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import ENVIRONMENT, ROOT, railbird
from benchmarks.first_release import first_release, in_turn, print_heading, print_row

FIRST_COMMANDS = (
    ("match", "mine.py", "bob"),
    ("check", "mine.py"),
    ("cash", "mine.py", "tag", "--hands", "20k"),
    ("mtt", "mine.py", "tag@179", "--games", 20),
)
TINY = ("match", "mine.py", "bob", "--games", 10, "--seed", 1, "--json")
TINY_ROUNDS = 7
MOST_DELAY, MOST_TABLE_SECONDS, MOST_TABLE_MEGABYTES = 0.3, 2, 50

_LOAD_TABLES = """
import time, evaluator.jit.stored
start = time.process_time()
import evaluator.ahead
print(time.process_time() - start)
"""


def first_commands(release: Path, home: str) -> None:
    """The two sides take turns at each command, each with a cache of its own that starts empty."""
    total_before = total_now = 0.0
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        for command in FIRST_COMMANDS:
            before = railbird(home, *command, cache=old, source=release).seconds
            now = railbird(home, *command, cache=new).seconds
            print_row(f"the first {command[0]}", before, now, before / now, places=1)
            total_before, total_now = total_before + before, total_now + now
    print_row("all four", total_before, total_now, total_before / total_now, places=1)


def tiny_match(release: Path, home: str) -> None:
    def seconds(source: Path) -> tuple[float, list[float]]:
        done = railbird(home, *TINY, source=source)
        return done.seconds, [row["value"] for row in done.result["standings"]]

    for source in (release, ROOT):  # to compile
        seconds(source)
    before, now, ratio = in_turn("a tiny match", seconds, release, ROOT, TINY_ROUNDS)
    print_row("a tiny match, compiled", before, now, 1 / ratio, places=2)
    print(f"It ends {now - before:+.2f} s later (target: at most {MOST_DELAY} s).")


def tables() -> None:
    """All of them, though the first release had the ranking table too."""
    with tempfile.TemporaryDirectory() as cache:
        load = functools.partial(
            subprocess.check_output,
            [sys.executable, "-P", "-c", _LOAD_TABLES],
            env=ENVIRONMENT | {"RAILBIRD_CACHE": cache},
        )
        building, loading = float(load()), float(load())
        megabytes = sum(file.stat().st_size for file in Path(cache, "tables").iterdir()) / 1e6
    print(
        f"The tables take {megabytes:.1f} MB for all workers together, and add "
        f"{building - loading:.2f} s to the first run "
        f"(target: at most {MOST_TABLE_MEGABYTES} MB and {MOST_TABLE_SECONDS} s)."
    )


def main() -> None:
    tables()
    print_heading("seconds")
    with first_release() as release, tempfile.TemporaryDirectory() as home:
        railbird(home, "new", "mine.py")
        first_commands(release, home)
        tiny_match(release, home)


if __name__ == "__main__":
    main()
