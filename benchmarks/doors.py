"""Every way in which users reach the engine, on a small input and on one ten times its size.

    python -m benchmarks.doors [WORD ...]

Words choose the rows whose names hold them all, and `all` chooses every row. Without words, each
kind of bot plays cash, the plain kind plays each format in-process, and all other rows run.

A row is a real command on one core, forked from this process, so that it need not import anything.
Its rate leaves start-up out: it is the extra work of the larger input over the extra time.
"""

import atexit
import contextlib
import importlib
import itertools
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import tournaments
from benchmarks.commands import ROOT
from benchmarks.guests import HOUSE, PLAYER
from benchmarks.programs import CALLER
from benchmarks.rates import one_core, require
from evaluator.jit.cache import cache_folder
from tournaments import cli

TIMES = 10
MOST_MEMORY_GROWTH = 1.25


class Door(NamedTuple):
    """In a command, {n} is the size, and {crowd} is that many bots."""

    name: str
    command: str  # or a function of `tournaments` that gives an iterator, with its arguments
    size: int
    unit: str = "hands"  # hands are counted from the result, if it has them
    run: str = ""  # a command, not timed, whose run is then in the folder {run}
    usual: bool = True  # it is timed when no words are given


FILES = {
    "caller.py": CALLER,
    "house.py": HOUSE,
    "player.py": PLAYER,
    "remembers.py": """
from harness import Bot

WON = [0]

class Remembers(Bot):
    def hand_ended(self, result):
        WON[0] += result.won

    def act(self, spot):
        return spot.call() if spot.top_share < 0.3 + 0.1 * (WON[0] > 0) else spot.fold()
""",
    "batch.py": """
from harness import BatchBot

class Batch(BatchBot):
    def act_batch(self, observations, masks):
        folds = masks[:, 0] & (observations.sum(axis=1) % 1 < 0.3)
        return 1 - folds
""",
    "waits.py": """
from harness import Bot

class Waits(Bot):
    async def act(self, spot):
        return spot.call() if spot.top_share < 0.4 else spot.fold()
""",
}
# Each kind of bot, and a small number of hands for it: in-process, isolated and sandboxed.
KINDS = {
    "plain": ("mine.py", 20_000, 5_000, 5_000),
    "with globals": ("remembers.py", 20_000, 1_000, 1_000),
    "compiled": ("fast.py", 50_000, 10_000, 10_000),
    "push/fold": ("shoves.py", 100_000, 20_000, 20_000),
    "batch": ("batch.py", 10_000, 5_000, 5_000),
    "async": ("waits.py", 1_000, 1_000, 1_000),
    "program": ("'exec(\"./mybot\")'", 2_000, 0, 2_000),
    "Fullhouse": ("house.py", 1_000, 500, 500),
    "PyPokerEngine": ("player.py", 1_000, 500, 500),
}
CONFINEMENTS = {"in-process": "", "isolated": "--isolate", "sandboxed": "--sandbox"}
# Each format's command, and about how many hands the bot plays for each of its {n}.
FORMATS = {
    "cash": ("cash BOT tag --hands {n}", 1),
    "duplicate": ("cash BOT tag --duplicate --game-hands 200 --hands {n}", 1),
    "match": ("match BOT tag --stack 40 --games {n}", 50),
    "mtt": ("mtt BOT@6 tag@12 --structure turbo --games {n}", 300),
    "league": ("league BOT tag lag --stack 40 --games {n}", 100),
    "drawn tables": ("league BOT tag@5 lag@5 --cash --seats 6 --hands {n}", 2),
    "bracket": ("bracket BOT tag@3 --stack 40 --games {n}", 100),
    "compare": ("compare BOT tag --against lag --margin 0.001 --hands {n}", 1),
    "sweep": ("sweep 'tag(opens=?)' --values 0.2,0.4 --against BOT --game-hands 20 --hands {n}", 3),
    "field": ("run bob-vs-the-field --bot BOT --bot tag --sizes 9 --games {n}", 50),
    "shortstack": ("run shortstack --bot raiser --bot BOT --hands {n}", 1),
    "exploit": ("exploit BOT --from-street river --hands {n}", 1000),
}
W4, SIX = "cash tag lag --hands {n}", "cash mine.py tag lag rock chen maniac --hands {n}"
DRAWN = "--cash --seats 6 --game-hands 1000 --hands"
CROWD = f"league {{crowd}} {DRAWN} 1000"
TURBO = "--structure turbo --games {n}"
TWO = "cash mine.py mine.py --sandbox --hands {n}"
OTHERS = (
    Door("sandbox: two callers", "cash caller.py caller.py --sandbox --hands {n}", 40_000),
    Door("sandbox: two new bots", TWO, 100_000),
    Door("sandbox: two new bots, duplicate", f"{TWO} --duplicate --game-hands 200", 100_000),
    Door("turbos of tag", f"mtt tag@9 {TURBO}", 2_000),
    Door("turbos of nash", f"mtt nash@9 {TURBO}", 1_000),
    Door("turbos of regular", f"mtt regular@9 {TURBO}", 100),
    Door("turbos of shark", f"mtt shark@9 {TURBO}", 100),
    Door("turbos of icm", f"mtt icm@9 {TURBO}", 50),
    Door("W4", W4, 100_000),
    Door("W4, recorded", f"{W4} --record", 100_000),
    Door("the demo", "run alice-vs-bob --games {n}", 10_000),
    Door("one table of six", "cash tag@6 --hands {n}", 100_000),
    Door("drawn tables, 100 entries", f"league {'tag ' * 100} {DRAWN} {{n}}", 6_000),
    Door("drawn tables, 1,000 entries", f"league {'tag ' * 1000} {DRAWN} {{n}}", 1_000),
    Door("drawn tables, more entries", CROWD, 100, "entries"),
    Door("one large tournament", "mtt tag@{n} --games 1", 1_000),
    Door("tune", "tune 'tag(opens=?, bluffs=?)' --between 0:1 --between 0:1 --hands {n}", 100_000),
    Door("train a net", "train --against tag --hands {n} --to {run}.npz", 10_000),
    Door("check", "check mine.py --hands {n}", 200),
    Door("strategy", "strategy --bot random --samples {n}", 10, "samples"),
    Door("report", "report {run} --all", 100_000, run=W4),
    Door("report, recorded", "report {run} --all", 100_000, run=f"{W4} --record"),
    Door("report, a plain bot", "report {run} --all", 10_000, run=SIX),
    Door("report --html, a crowd", "report {run} --html", 10, "bots", CROWD),
    Door("review", "review {run} --sample {n}", 1_000, run=SIX),
    Door("replay --worst", "replay {run} --worst --bot tag --all --plain", 100_000, run=W4),
    Door("debug", "debug {run} --game 0", 1_000, run=W4 + " --game-hands {n}"),
    Door("export hands as PHH", "export {run} --to {run}.phhs", 5_000, run=W4),
    Door("export hands as CSV", "export {run} --rows hands --to {run}.csv", 5_000, run=W4),
    Door("export large pots", "export {run} --min-pot 300 --to {run}.phhs", 20_000, run=W4),
    Door("export losses", "export {run} --bot tag --losses 5 --to {run}.phhs", 20_000, run=W4),
    Door("export games", "export {run} --to {run}.csv", 20_000, "games", "match bob station --games {n}"),
    Door("verify", "verify {run}.phhs", 1_000, run=W4 + "; export {run} --to {run}.phhs"),
    Door("resume", "resume {run} --hands {n}", 200_000, run="cash tag lag --hands 1000"),
    Door("hands", "hands {run}", 5_000, run=W4),
    Door("tournament_rounds, following", "tournament_rounds {run} 0 tag", 500, "entries", "mtt tag@{n} --games 1"),
    Door("tournament_rounds", "tournament_rounds {run}", 1_000, "entries", "mtt tag@{n} --games 1"),
)  # fmt: skip
ITERATORS = ("hands", "tournament_rounds")


def doors() -> Iterator[Door]:
    for (kind, (bot, *sizes)), (format, (command, hands_each)) in itertools.product(
        KINDS.items(), FORMATS.items()
    ):
        for (confinement, flag), hands in zip(CONFINEMENTS.items(), sizes, strict=True):
            if hands:
                name, words = f"{kind} {format} {confinement}", command.replace("BOT", bot)
                usual = format == "cash" or (kind, confinement) == ("plain", "in-process")
                yield Door(name, f"{words} {flag}", max(hands // hands_each, 2), usual=usual)
    yield from OTHERS


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # a sandbox's own are not always counted
    megabytes: float  # in the largest process
    hands: int  # or 0, if the command does not say


def _call(words: list[str]) -> None:
    if words[0] in ITERATORS:
        arguments = [int(it) if it.isdigit() else it for it in words[1:]]
        require(sum(1 for _ in getattr(tournaments, words[0])(*arguments)) > 0, "it gives some")
        return
    flags = {flag for it in cli.build().commands[words[0]].params for flag in it.opts}
    for flag in ["--json"], ["--seed", "1"], ["--workers", "1"]:
        words += flag * (flag[0] in flags)
    sys.argv[1:] = words
    cli.main()


def _status_of(words: list[str]) -> int:
    try:
        _call(words)
    except SystemExit as end:
        return int(bool(end.code))
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def cost_of(command: str) -> Cost:
    sys.stdout.flush()
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as said:
        start = time.perf_counter()
        if not (child := os.fork()):
            atexit._clear()  # or a command that runs exit hooks would remove our folders
            os.dup2(printed.fileno(), 1)
            os.dup2(said.fileno(), 2)
            os._exit(_status_of(shlex.split(command)))
        _, status, used = os.wait4(child, 0)
        seconds = time.perf_counter() - start
        printed.seek(0)
        said.seek(0)
        result = json.loads(text) if (text := printed.read()).startswith("{") else {}
        require(not status or "verdict" in text, f"{command} ends well\n{said.read()}")
    hands = result["hands"] if "standings" in result and "hands" in result else 0
    return Cost(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1e3, hands)


def measure(door: Door, size: int) -> Cost:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        crowd = "tag " * size * ("{crowd}" in door.run + door.command)
        fields = {"n": size, "crowd": crowd, "run": Path(folder, "run")}
        for place, command in enumerate(door.run.split("; ") if door.run else ()):
            cost_of((command + " --out {run}" * (not place)).format(**fields))
        return cost_of(door.command.format(**fields))


def _cache_changed_at() -> list[float]:
    return sorted(it.stat().st_mtime for it in cache_folder().iterdir())


def row(door: Door) -> str:
    cached, small = _cache_changed_at(), measure(door, door.size)
    if _cache_changed_at() != cached:  # it had to compile
        small = measure(door, door.size)
    large = measure(door, TIMES * door.size)
    counted = door.unit == "hands" and large.hands > small.hands
    work = large.hands - small.hands if counted else (TIMES - 1) * door.size
    extra = large.seconds - small.seconds
    rate = f"{work / extra:,.0f}" if extra > 0.05 * small.seconds else "too many"
    remarks = " slower than linear" * (large.seconds > TIMES * small.seconds)
    remarks += " memory grows" * (large.megabytes > MOST_MEMORY_GROWTH * small.megabytes)
    return (
        f"{door.name:34}{door.size:8,}{small.seconds:7.2f}{large.seconds:7.2f}"
        f"{small.cpu_seconds:7.2f}{large.cpu_seconds:7.2f}"
        f"{small.megabytes:6.0f}{large.megabytes:6.0f}{rate:>12} {door.unit}{remarks}"
    )


def write_bots() -> None:
    plain = tournaments.new_bot("mine.py").read_text()
    tournaments.new_bot("shoves.py", push_fold=True)
    fast = plain.replace("class ", "from harness import compiled\n@compiled\nclass ")
    for name, source in (FILES | {"fast.py": fast}).items():
        Path(name).write_text(source)
    subprocess.run(["cc", "-O2", "-o", "mybot", ROOT / "examples" / "mybot.c"], check=True)


def main(*words: str) -> None:
    chosen = [
        door
        for door in doors()
        if (all(it in f"all {door.name}" for it in words) if words else door.usual)
    ]
    failures: list[Door] = []
    importlib.import_module("tournaments.running.api")
    print(f"{'':34}{'size':>8}{'seconds':>14}{'of CPU':>14}{'MB':>12}{'a second':>12}")
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home), one_core():
        write_bots()
        for door in chosen:
            try:
                print(row(door), flush=True)
            except SystemExit as failure:
                print(f"{door.name}: {failure}")
                failures.append(door)
    require(not failures, "every row ends well")


if __name__ == "__main__":
    main(*sys.argv[1:])
