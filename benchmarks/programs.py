"""Heads-up decisions a second of bots that are programs, beside a bare round trip over a pipe.

    python -m benchmarks.programs

Both seats hold the bot, so every decision counted has crossed to another process and back. CPU
time is that of this process and the bots' together.
"""

import contextlib
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks.rates import one_core, require
from tournaments.running.spec import Spec

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
TARGET = 20_000  # decisions a second, for the C example
GAMES, GAME_HANDS = 5, 1_000
CALLER = """
from harness import Bot

class Caller(Bot):
    def act(self, spot):
        return spot.call()
"""


def cpu_seconds() -> float:
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def _rates(job: Callable[[], int]) -> tuple[float, float]:
    """How many of what `job` counts in a second of wall time, and in one of CPU time."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    count = job()
    return count / (time.perf_counter() - wall), count / (cpu_seconds() - cpu)


def round_trips() -> tuple[float, float]:
    line = b"x" * 700 + b"\n"
    with subprocess.Popen(["cat"], 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as cat:

        def echo() -> int:
            assert cat.stdin is not None
            assert cat.stdout is not None
            for _ in range(20_000):
                cat.stdin.write(line)
                require(cat.stdout.read(4096) == line, "cat echoes its input")
            return 20_000

        return _rates(echo)


def decisions(bot: str, folder: Path, **confinement: bool) -> tuple[float, float]:
    options = {"hands": (1 + GAMES) * GAME_HANDS, "game_hands": GAME_HANDS, **confinement}
    spec = Spec({"format": "cash", "bots": [bot, bot], "seed": 1, "raw": True, **options}, folder)
    with contextlib.closing(spec.lineup()) as lineup:
        spec.format.play(lineup, 0, 1)  # starts the processes

        def play() -> int:
            made = 0
            for game in range(1, 1 + GAMES):
                won = spec.format.play(lineup, game, 1)["won"]
                require(won.any() and not won.sum(), "chips move, and add up")
                # Calls to bots also begin the game, and tell listeners how each hand ended.
                listeners = int((lineup.players.hand_ended != 0).sum())
                made += int(lineup.table.calls) - 2 - listeners * GAME_HANDS
            return made

        rates = _rates(play)
        require(not lineup.take_faults()[0], f"{bot} plays without a fault")
    return rates


def measure(where: str) -> None:
    pipe = round_trips()
    print(f"{'a second, ' + where:28}{'by wall time':>14}{'by CPU time':>14}{'of the pipe':>14}")

    def show(name: str, rates: tuple[float, float]) -> None:
        print(f"{name:28}{rates[0]:14,.0f}{rates[1]:14,.0f}{rates[0] / pipe[0]:14.2f}")

    show("round trips through cat", pipe)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["cc", "-O2", "-o", folder / "mybot", EXAMPLES / "mybot.c"], check=True)
        show("decisions, C example", in_c := decisions('exec("./mybot")', folder))
        if shutil.which("node"):
            show("decisions, JavaScript", decisions('exec("node mybot.js")', EXAMPLES))
        (folder / "caller.py").write_text(CALLER)
        show("decisions, isolated Python", decisions("caller.py", folder, isolate=True))
    verdict = "meets" if in_c[0] >= TARGET else "MISSES"
    print(f"The C example {verdict} the target of {TARGET:,} decisions a second of wall time.")


def main() -> None:
    with one_core():
        measure("on one core")
    # Each message then wakes an idle core, which is slow on a virtual machine.
    measure("on any core")


if __name__ == "__main__":
    main()
