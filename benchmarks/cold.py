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
from benchmarks.rates import require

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


def compiled_bot_and_demo() -> None:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as cache:

        def median(*arguments: object) -> float:
            return statistics.median(railbird(home, *arguments).seconds for _ in range(5))

        print(f"railbird --help                   {median('--help'):6.2f} s")
        railbird(home, "new", "mine.py")
        mine = Path(home, "mine.py")
        source = mine.read_text().replace(
            "class ", "from harness import compiled\n@compiled\nclass "
        )
        mine.write_text(source)
        print(
            f"a tiny match, the very first run  {railbird(home, *TINY, cache=cache).seconds:6.2f} s"
        )
        railbird(home, *TINY)
        print(f"a tiny match, compiled before     {median(*TINY):6.2f} s")
        edits = []
        for number in range(1, 6):
            mine.write_text(source.replace("0.66", f"0.66{number}"))
            edits.append(railbird(home, *TINY, cache=cache).seconds)
        print(f"after editing a compiled bot      {statistics.median(edits):6.2f} s")
        with tempfile.TemporaryDirectory() as empty:
            for when in ("the first time", "compiled before"):
                demo = railbird(home, "run", "alice-vs-bob", "--json", cache=empty)
                require(not demo.result["standings"][0]["disagrees"], "Alice wins as predicted")
                print(
                    f"the demo, {when:24}{demo.seconds:6.2f} s, {max(demo.megabytes):.0f} MB in the largest process"
                )


def main() -> None:
    tables()
    compiled_bot_and_demo()
    with tempfile.TemporaryDirectory() as home:
        railbird(home, "new", "mine.py")
        for command, seconds in first_commands(home).items():
            print(f"The first {command} takes {seconds:.1f} s.")
        tiny = statistics.median(railbird(home, *TINY).seconds for _ in range(TINY_ROUNDS))
        print(f"Once compiled, a tiny match takes {tiny:.2f} s.")


if __name__ == "__main__":
    main()
