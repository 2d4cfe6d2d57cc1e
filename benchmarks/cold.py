"""What a new user waits for, and what the look-up tables cost.

Whole commands are timed by the clock, on every core.
"""

import functools
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import ENVIRONMENT, ROOT, railbird

FIRST_COMMANDS = (
    ("match", "mine.py", "bob"),
    ("check", "mine.py"),
    ("cash", "mine.py", "tag", "--hands", "20k"),
    ("mtt", "mine.py", "tag@179", "--games", 20),
)
TINY = ("match", "mine.py", "bob", "--games", 10, "--seed", 1, "--json")
TINY_ROUNDS = 7
MOST_TABLE_SECONDS, MOST_TABLE_MEGABYTES = 2, 50

_LOAD_TABLES = """
import time, evaluator.jit.stored
start = time.process_time()
import evaluator.ahead
print(time.process_time() - start)
"""


def first_commands(home: str, source: Path = ROOT) -> dict[str, float]:
    """The seconds of each, in turn, from an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        return {
            command[0]: railbird(home, *command, cache=cache, source=source).seconds
            for command in FIRST_COMMANDS
        }


def tables() -> None:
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
    with tempfile.TemporaryDirectory() as home:
        railbird(home, "new", "mine.py")
        for command, seconds in first_commands(home).items():
            print(f"The first {command} takes {seconds:.1f} s.")
        tiny = statistics.median(railbird(home, *TINY).seconds for _ in range(TINY_ROUNDS))
        print(f"Once compiled, a tiny match takes {tiny:.2f} s.")


if __name__ == "__main__":
    main()
