"""Does `compare` err no more than it states, on real games whose truth is known?

Each run is a whole comparison: the engine plays it in the runner's batches, and the test is asked
after each. Prints a table for docs/statistics.md, and exits 1 if an error rate is out of line.
"""

import argparse
import itertools
import statistics
import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any

from evaluator.rules.chance import seed_words
from harness import Action, Bot, Spot, compiled, suit_of
from tournaments.predicting import formats
from tournaments.running.batches import looks
from tournaments.running.spec import Spec
from tournaments.stats import Sample, Verdict, interval
from tournaments.stats.tally import added

STATED = 0.05  # alpha and beta
CASH = {"stack": 20, "game_hands": 10}
MATCH = {"stack": 10, "cash": False}


@compiled
class OneSuit(Bot):
    """Moves in with a card of its suit. Two suits play differently, and exactly as well."""

    suit: int = 0

    def act(self, spot: Spot) -> Action:
        first, second = spot.hole
        if suit_of(first) == self.suit or suit_of(second) == self.suit:
            return spot.all_in()
        return spot.fold()


@dataclass(frozen=True)
class Case:
    """With no `margin`, it is the solver's exact difference: the hardest one not to miss."""

    name: str
    options: dict[str, Any]
    margin: float | None = None

    def prepared(self) -> tuple[Spec, float]:
        """The spec, and the true difference."""
        spec = Spec({"format": "compare", "seed": 0, **self.options})
        if self.margin:
            return spec.changed(margin=self.margin), 0.0
        truth = spec.format.parts({}, formats.predict(spec.format), True)[0].difference.predicted
        return spec.changed(margin=abs(truth)), truth


_SUITS = [OneSuit(suit=0), OneSuit(suit=1)]
_TIGHT, _MIDDLE, _LOOSE = (f'shover("{share}%")' for share in (15, 27, 40))
CASES = [
    Case("Cash, two suits", {"bots": _SUITS, **CASH}, margin=10),
    Case("Cash, two ranges", {"bots": [_TIGHT, _LOOSE], **CASH}),
    Case("Freezeouts, two suits", {"bots": _SUITS, **MATCH}, margin=0.05),
    Case(
        "Raw cash, two suits, at three seats",
        {"bots": _SUITS, "against": "bob@2", "raw": True, **CASH},
        margin=60,
    ),
    Case(
        "Raw cash, two ranges against Bob",
        {"bots": [_LOOSE, _MIDDLE], "against": "bob", "raw": True, **CASH},
    ),
    Case(
        "Freezeouts, two ranges against Bob",
        {"bots": [_LOOSE, _MIDDLE], "against": "bob", **MATCH},
    ),
]


@dataclass(frozen=True)
class Study:
    truth: float
    margin: float
    verdicts: Counter[Verdict]
    games: list[int]

    @property
    def false_calls(self) -> int:
        """Verdicts of better or worse that are untrue."""
        better, worse = self.verdicts[Verdict.BETTER], self.verdicts[Verdict.WORSE]
        return better * (self.truth <= 0) + worse * (self.truth >= 0)

    @property
    def misses(self) -> int:
        return self.verdicts[Verdict.NO_DIFFERENCE] * (abs(self.truth) >= self.margin)

    @property
    def holds(self) -> bool:
        """False if a run never ended, or if an error rate is surely above the stated one."""
        runs = len(self.games)
        records = (Sample.of_record(it, runs - it) for it in (self.false_calls, self.misses))
        sound = all(interval(record, (0, 1))[0] <= STATED for record in records)
        return sound and not self.verdicts[Verdict.UNDECIDED]


def study(case: Case, runs: int) -> Study:
    spec, truth = case.prepared()
    format, lineup = spec.format, spec.lineup()
    verdicts: Counter[Verdict] = Counter()
    games = []
    for seed in range(runs):
        lineup.table.seed[:] = seed_words(seed)
        totals: dict[str, Any] = {}
        for first, end in itertools.pairwise(itertools.chain([0], looks(spec))):
            totals = added(totals, format.tally(format.play(lineup, first, end - first)))
            if format.is_settled(totals):
                break
        verdicts[Verdict(format.parts(totals, {}, True)[0].verdict)] += 1
        games.append(end)
    return Study(truth, spec.options["margin"], verdicts, games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="comparisons for each case")
    runs, sound = parser.parse_args().runs, True
    print("| Case | Truth | Margin | Better | Worse | No difference | Median games |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    for case in CASES:
        found = study(case, runs)
        sound &= found.holds
        unit = "{:.1%}" if case.options.get("cash") is False else "{:.1f}"
        figures = [unit.format(found.truth), unit.format(found.margin)]
        figures += [f"{100 * found.verdicts[it] / runs:.1f}" for it in list(Verdict)[:3]]
        figures += [f"{statistics.median(found.games):,.0f}"]
        print(f"| {case.name} | {' | '.join(figures)} |", flush=True)
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
