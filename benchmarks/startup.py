"""How long a user waits: for help, a tiny match, an edited bot, a first run and the demo."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.commands import railbird
from benchmarks.rates import require

TINY = ("match", "mine.py", "bob", "--games", 10, "--json")


def main() -> None:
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


if __name__ == "__main__":
    main()
