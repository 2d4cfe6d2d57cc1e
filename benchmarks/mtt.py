"""Multi-table tournaments of tag, lag, rock and system: `python -m benchmarks.mtt`.

The two whole runs are timed by the clock, on two workers. Time per hand is compared between
field sizes in this process, by CPU time.
"""

import tempfile
import time
from pathlib import Path

import numpy as np

import tournaments
from benchmarks.rates import median_seconds, require
from tournaments.contests.options.payouts import Finishes
from tournaments.running.spec import Spec

BOTS = ("tag", "lag", "rock", "system")
OPTIONS = {"stack": 1500, "seats": 9, "structure": "standard", "level_hands": 10, "seed": 1}
RUNS = ((180, 1000, 20.0), (10_000, 1, 5.0))  # entrants, tournaments, the target in seconds
MOST_SLOWDOWN = 1.5


def field(entrants: int) -> list[str]:
    return [f"{bot}@{entrants // len(BOTS)}" for bot in BOTS]


def whole_run(entrants: int, games: int) -> tuple[float, float, int]:
    """(seconds of play, seconds with start-up, hands)."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        result = tournaments.mtt(
            *field(entrants), games=games, workers=2, out=Path(folder, "run"), **OPTIONS
        )
        seconds = time.perf_counter() - began
    rows = result.standings
    require(result.games == games and not result.faults, "a run has faults, or is short")
    require(np.isclose(sum(row.details["wins"] for row in rows), games), "one winner a game")
    require(abs(sum(row.details["roi"]["value"] for row in rows)) < 1e-9, "the prizes' total")
    return result.play_seconds, seconds, result.hands


class InProcess:
    """Plays about 10,000 entries' worth of tournaments each time that it is called."""

    def __init__(self, entrants: int) -> None:
        self.spec = Spec({"format": "mtt", "bots": field(entrants), **OPTIONS})
        self.lineup, self.games = self.spec.lineup(), 10_000 // entrants

    def __call__(self) -> tuple[int, np.ndarray]:
        self.lineup.table.hands_played = 0
        outcomes = self.spec.format.play(self.lineup, 0, self.games)
        return int(self.lineup.table.hands_played), outcomes["place"]


def main() -> None:
    jobs = [InProcess(entrants) for entrants, _, _ in RUNS]  # which also compiles
    for entrants, games, target in RUNS:
        play, whole, hands = whole_run(entrants, games)
        print(
            f"{games:5,} of {entrants:6,} entrants: {play:5.2f} s of play, {whole:5.2f} s in all, "
            f"{hands:9,} hands (target: under {target:g} s)"
        )
    each = []
    for (entrants, _, _), (seconds, (hands, places)) in zip(
        RUNS, median_seconds(*jobs), strict=True
    ):
        given = Finishes(places).score(np.arange(1, entrants + 1)).sum(axis=1)
        require(np.allclose(given, entrants * (entrants + 1) / 2), "every place is given once")
        each.append(seconds / hands)
        print(f"{entrants:15,} entrants: {each[-1] * 1e6:5.2f} microseconds a hand")
    print(f"The ratio is {each[1] / each[0]:.2f} (target: within {MOST_SLOWDOWN} times)")


if __name__ == "__main__":
    main()
