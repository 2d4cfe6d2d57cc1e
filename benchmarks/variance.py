"""What each way of taking out the luck saves, in hands and in time, for docs/statistics.md.

The variance is that of a game's result, as in a run's intervals. Time is CPU time on one core.
"""

import argparse
import time
from typing import Any, NamedTuple

import numpy as np

from benchmarks.calibration import heading, row
from benchmarks.calibration_cash import MOST_ERRORS, PUSH_FOLD, UNPREDICTED, Pairing
from benchmarks.rates import require
from tournaments.stats import Sample

METHODS: dict[str, dict[str, Any]] = {
    "raw": {"raw": True},
    "raw, dup.": {"raw": True, "duplicate": True},
    "all-ins": {"adjust": "all-ins"},
    "cards": {"adjust": "cards"},
    "full": {},
    "full, dup.": {"duplicate": True},
}
PAIRINGS = (
    *PUSH_FOLD[:2],
    Pairing("`shover`, `caller`, 10 bb", ("shover", "caller"), {"stack": 20}),
    PUSH_FOLD[3],
    Pairing("`tag`, `lag`", ("tag", "lag")),
    Pairing("`random`, `station`", ("random", "station")),
    UNPREDICTED[2],
    Pairing("`tag`, `lag`, `rock`", ("tag", "lag", "rock")),
)
_ROUNDS = 4


class Measure(NamedTuple):
    sample: Sample  # of the first bot, in bb/100
    seconds: float

    @property
    def variance(self) -> float:
        """Of one hand."""
        return self.sample.standard_error**2 * self.sample.weight

    def seconds_to(self, half_width: float) -> float:
        return self.seconds * (1.96 * self.sample.standard_error / half_width) ** 2


def measure(pairing: Pairing, games: int, seed: int) -> dict[str, Measure]:
    """Methods take turns, so that a change in the machine's speed meets them all."""
    specs = {name: pairing.spec(hands=10**12, seed=seed, **how) for name, how in METHODS.items()}
    lineups = {name: spec.lineup() for name, spec in specs.items()}
    found = dict.fromkeys(METHODS, Measure(Sample(), 0.0))
    for name, spec in specs.items():
        spec.format.play(lineups[name], games, 2)  # push/fold bots fill their tables
    for first in range(0, games, games // _ROUNDS):
        for name, spec in specs.items():
            start = time.process_time()
            outcomes = spec.format.play(lineups[name], first, games // _ROUNDS)
            seconds = time.process_time() - start
            sample = spec.format.tally(outcomes)["raw 0" if "raw" in name else "adjusted 0"]
            found[name] = Measure(found[name].sample + sample, found[name].seconds + seconds)
    raw = found["raw"].sample
    for name, (sample, _) in found.items():
        error = np.hypot(raw.standard_error, sample.standard_error)
        require(abs(sample.mean - raw.mean) <= MOST_ERRORS * error, f"{pairing.name}, {name}")
    return found


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:#.2g}".rstrip(".")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500, help="of 1,000 deals, for each figure")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    found = {each.name: measure(each, max(options.games, 8), options.seed) for each in PAIRINGS}
    heading("Worth this many raw hands", *list(METHODS)[1:])
    for name, measures in found.items():
        raw, *others = measures.values()
        row(name, *(_figure(raw.variance / each.variance) for each in others))
    heading("Seconds to ±1 bb/100", *METHODS)
    for name, measures in found.items():
        row(name, *(_figure(each.seconds_to(1.0)) for each in measures.values()))


if __name__ == "__main__":
    main()
