"""Fifty kills at random moments, each resumed; then a billion hands. It takes several minutes."""

import contextlib
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

import tournaments
from benchmarks.commands import COMMAND, ENVIRONMENT, railbird
from benchmarks.rates import require

KILLS = 50
RUN = ("cash", "random@2", "station", "--raw", "--hands", "250m", "--seed", "1", "--json")


def disturb(home: str, arguments: tuple[str, ...], chance: random.Random, first: bool) -> str:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, *arguments], cwd=home, env=ENVIRONMENT, **quiet) as process:
        while first and not Path(home, "killed/spec.toml").exists():
            time.sleep(0.01)
        time.sleep(chance.uniform(0.3, 1.8))  # from start-up to well into play
        require(process.poll() is None, "the run is still going")
        how = chance.choice(["kill -9", "kill -9", "Ctrl-C", "a worker, then kill -9"])
        family = psutil.Process(process.pid).children(recursive=True)
        if how.startswith("a worker") and family:
            chance.choice(family).kill()
            time.sleep(chance.uniform(0, 0.3))
            family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT if how == "Ctrl-C" else signal.SIGKILL)
        asked = time.perf_counter()
    require(time.perf_counter() - asked < 1, f"{how} stops it within a second")
    time.sleep(0.1)
    for each in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            require(each.status() == psutil.STATUS_ZOMBIE, f"{how} leaves no process")
    return how


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        undisturbed = railbird(home, *RUN, "--out", "undisturbed").result
        chance = random.Random()
        ways = [disturb(home, (*RUN, "--out", "killed"), chance, True)]
        ways += [disturb(home, ("resume", "killed"), chance, False) for _ in range(KILLS - 1)]
        resumed = railbird(home, "resume", "killed", "--json").result
        require(resumed["standings"] == undisturbed["standings"], "the standings are identical")
        one, other = (tournaments.outcomes(Path(home, run)) for run in ("killed", "undisturbed"))
        require(one.tobytes() == other.tobytes(), "every outcome is identical")
        counts = ", ".join(f"{ways.count(way)} by {way}" for way in sorted(set(ways)))
        print(f"{KILLS} interruptions ({counts}): every outcome is as in the undisturbed run")
        billion_hands(home)


def billion_hands(home: str) -> None:
    railbird(home, "cash", "bob", "shover", "--raw", "--hands", 1000)  # compiling takes memory
    long = railbird(home, "cash", "bob", "shover", "--raw", "--hands", "1bn", "--json")
    require(long.result["hands"] == 10**9, "a billion hands were played")
    tenth = len(long.megabytes) // 10
    early, peak = max(long.megabytes[:tenth]), max(long.megabytes)
    require(peak < 1.05 * early, "memory is flat")
    print(
        f"a billion hands in {long.seconds:.0f} s: {early:.0f} MB after a tenth, {peak:.0f} MB at most"
    )


if __name__ == "__main__":
    main()
