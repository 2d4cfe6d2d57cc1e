"""`python -m benchmarks.improving [review] [cost] [optuna]`: how long a review takes, what `tune`
spends beside its games, and how many hands it needs beside Optuna's default sampler. The last
takes ten minutes, and runs only if it is named.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import tournaments
from benchmarks.rates import require
from bots.tag import Tag
from tournaments.running.spec import Spec

FIELD = "tag", "lag", "rock", "chen", "shark"
SEEDS, BUDGET, MEASURING_HANDS = range(1, 6), 1_000_000, 600_000
TRIAL_HANDS, MULTIPLES = (4_000, 20_000, 60_000), (1, 2, 4)
ENDS = {
    "opens": (0, 1),
    "defends": (0, 1),
    "reraises": (0, 1),
    "open_size": (2, 6),
    "value": (0.3, 1),
    "bluffs": (0, 1),
    "respect": (0, 8),
    "bet_size": (0.2, 2),
}


class BadTag(Tag):
    opens: float = 0.1
    defends: float = 0.8
    reraises: float = 0.05
    open_size: float = 5.5
    value: float = 0.4
    bluffs: float = 0.05
    respect: float = 0.5
    bet_size: float = 1.8


def timed(folder: str, *words: str) -> tuple[float, float, dict]:
    """A command's wall seconds, CPU seconds and JSON."""
    command, before = [sys.executable, "-m", "tournaments", *words, "--json"], os.times()
    printed = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[:4]) - sum(before[:4]), json.loads(printed)


def review(folder: str) -> None:
    starter = str(tournaments.new_bot(Path(folder, "mine.py")))
    for name, bot, limit in (("starter", starter, 60), ("compiled", "maniac", 15)):
        timed(folder, "cash", bot, *FIELD, "--seed", "1", "--out", name)
        timed(folder, "review", name, "--sample", "1")  # this compiles
        seconds, cpu, made = timed(folder, "review", name)
        require(made["leaks"], f"the {name} bot has leaks")
        print(
            f"review, {name} bot at six seats: {made['hands']:,} hands in {seconds:.1f} s, "
            f"{cpu:.1f} s of CPU (limit {limit})"
        )


def cost(folder: str) -> None:
    bot = f"tag({', '.join(f'{name}=?' for name in ENDS)})"
    ends = [f"--between={low}:{high}" for low, high in ENDS.values()]
    timed(folder, "tune", bot, *ends, "--hands", "1000")  # this compiles
    start = timed(folder, "tune", bot, *ends, "--hands", "1000")[1]
    _, cpu, made = timed(folder, "tune", bot, *ends, "--seed", "1")
    play = made["play_seconds"]
    print(
        f"tune, by default: {made['hands']:,} hands in {play:.1f} s of CPU. It takes {start:.1f} s "
        f"to start, and the search adds {(cpu - start) / play - 1:.1%} (limit 10%)"
    )


def rate(setting: dict[str, float], hands: int, seed: int) -> float:
    """A fresh run against `tag`, in duplicate and with the luck taken out, as tune's games are."""
    game = {"format": "cash", "bots": [BadTag(**setting), "tag"], "hands": hands, "seed": seed}
    spec = Spec(game | {"duplicate": True})
    totals = spec.format.tally(spec.format.play(spec.lineup(), 0, spec.format.games))
    return spec.format.standings(totals, {}, False)[0].value


def optunas_best(trial_hands: int, seed: int) -> list[dict[str, float]]:
    """After each multiple of the budget."""
    import optuna

    def objective(trial: optuna.Trial) -> float:
        setting = {name: trial.suggest_float(name, *ends) for name, ends in ENDS.items()}
        return rate(setting, trial_hands, seed * 10**6 + trial.number)

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    best = []
    for multiple in MULTIPLES:
        study.optimize(objective, multiple * BUDGET // trial_hands - len(study.trials))
        best.append(study.best_params)
    return best


def optuna(folder: str) -> None:
    """Every winner is measured on the same fresh deals. Optuna gets its best length of trial."""
    defaults = rate({}, MEASURING_HANDS, 0)

    def show(name: str, hands: int, winners: list[dict[str, float]]) -> float:
        gains = [rate(it, MEASURING_HANDS, 0) - defaults for it in winners]
        mean, error = statistics.mean(gains), statistics.stdev(gains) / len(gains) ** 0.5
        print(f"{name:28}{hands:12,}{mean:8.1f}{error:7.1f}", flush=True)
        return mean

    print(f"{'over ' + str(len(SEEDS)) + ' seeds':28}{'hands':>12}{'gain':>8}{'s.e.':>7}")
    game = {"between": ENDS, "against": "tag", "hands": BUDGET, "workers": 1}
    tuned = [tournaments.tune(BadTag, seed=it, out=f"{folder}/{it}", **game) for it in SEEDS]
    ours = show("tune", BUDGET, [it.winner.parameters for it in tuned])
    for trial_hands in TRIAL_HANDS:
        studies = zip(*(optunas_best(trial_hands, seed) for seed in SEEDS), strict=True)
        for multiple, winners in zip(MULTIPLES, studies, strict=True):
            theirs = show(f"Optuna, trials of {trial_hands:,}", multiple * BUDGET, list(winners))
            require(multiple > 2 or theirs <= ours, "tune needs at most half of Optuna's hands")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("review", "cost"):
        with tempfile.TemporaryDirectory() as temporary:
            {"review": review, "cost": cost, "optuna": optuna}[part](temporary)
