"""Do the intervals cover, and does the sequential test err no more than it states?

Every case draws units from a finite population, so its truth is known exactly. Prints the figures
behind docs/statistics.md, and exits 1 if one is out of line.
"""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tournaments.stats import Sample, SequentialTest, Verdict, bradley_terry, interval

LEAST_COVERAGE = 0.935
LENGTHS = (2, 10, 100, 1000, 5000)
UNBOUNDED = (-math.inf, math.inf)

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Case:
    """A population of equally likely units."""

    name: str
    totals: Floats
    weights: Floats
    bounds: tuple[float, float]
    promised: bool = True  # False where a tail is neither bounded nor sized by one hand

    @property
    def truth(self) -> float:
        return float(self.totals.sum() / self.weights.sum())

    @property
    def deviation(self) -> float:
        """The standard deviation of one unit's value."""
        return float(np.std(self.totals - self.truth * self.weights) / self.weights.mean())

    def centred_on(self, truth: float) -> "Case":
        shift = truth - self.truth
        low, high = self.bounds
        totals = self.totals + shift * self.weights
        return replace(self, totals=totals, bounds=(low + shift, high + shift))

    def run(self, looks: NDArray[np.int64], rng: np.random.Generator) -> Iterator[Sample]:
        """The sample at each look. Running sums give what merging would, several times sooner."""
        drawn = rng.integers(len(self.totals), size=looks[-1])
        t, w = self.totals[drawn], self.weights[drawn]
        total, weight, ww, wt, tt, www, wwt, wtt, ttt = (
            np.cumsum(product)[looks - 1]
            for product in (t, w, w * w, w * t, t * t, w * w * w, w * w * t, w * t * t, t * t * t)
        )
        m = total / weight
        squares = (ww, wt - m * ww, np.maximum(tt - m * (2 * wt - m * ww), 0))
        cubes = (www, wwt - m * www, wtt - m * (2 * wwt - m * www))
        rrr = ttt - m * (3 * wtt - m * (3 * wwt - m * www))
        columns = (looks, total, weight, *squares, *cubes, rrr)
        return map(Sample, *(column.tolist() for column in columns))


@dataclass(frozen=True)
class Coverage:
    fixed: dict[int, float]
    watched: float
    width: float  # at the last length, over that of a normal interval that knows the variance
    watched_width: float


def cases() -> list[Case]:
    """Populations shaped like poker results. Cash is in big blinds, with stacks of 100."""
    rng = np.random.default_rng(0)
    size = 100_000

    def case(name: str, totals: ArrayLike, weights: ArrayLike, bounds: tuple[float, float]) -> Case:
        values = np.asarray(totals, dtype=float)
        return Case(name, values, np.ones_like(values) * weights, bounds)

    def listed(counts: dict[float, int]) -> Floats:
        return np.repeat(list(counts), list(counts.values())).astype(float)

    def games(hands: ArrayLike, pots: dict[float, int]) -> Floats:
        chances = np.array(list(pots.values())) / sum(pots.values())
        totals: Floats = rng.multinomial(hands, chances, size) @ np.array(list(pots), dtype=float)
        return totals

    usual = {-100: 4, -20: 30, -4: 150, -1: 340, 1: 280, 4: 160, 20: 31, 100: 5}
    tight = {-1: 600, 1: 1398, -100: 2}
    paired = {0: 19_997, 200: 2, -200: 1}
    lengths = rng.choice([1000, 1000, 1000, 50], size)
    prizes = listed({-1: 153, 0.2: 9, 0.8: 9, 3: 4, 8: 1, 13: 1, 20: 1, 35: 1, 53: 1})
    tilted = games(1000, usual) - 3000 * (rng.random(size) < 0.05)
    rate, stack = (0.0, 1.0), (-100.0, 100.0)
    return [
        case("Win rate 82.8%", listed({1: 828, 0: 172}), 1, rate),
        case("Win rate 0.2%", listed({1: 1, 0: 499}), 1, rate),
        case("Half points for draws", listed({1: 3, 0.5: 5, 0: 2}), 1, rate),
        case("Duplicate matches, most split", listed({2: 1, 1: 95, 0: 4}), 2, rate),
        case("Wins of 179 entries in 180", listed({1: 99, 0: 1}), 179, rate),
        case("Tournament returns", prizes, 1, (-1, 53)),
        case("Cash, 1,000-hand games", games(1000, usual), 1000, stack),
        case("Cash, uneven games", games(lengths, usual), lengths, stack),
        case("Cash, rare big pots", games(100, tight), 100, stack),
        case("Cash, single hands", listed(usual), 1, stack),
        case("Duplicate cash, mostly 0", games(100, paired), 200, stack),
        case("Normal, no bounds", rng.normal(size=size), 1, UNBOUNDED),
        case("Student's t(3), no bounds", rng.standard_t(3, size), 1, UNBOUNDED),
        replace(
            case("Lognormal, no bounds", rng.lognormal(size=size), 1, UNBOUNDED), promised=False
        ),
        replace(case("Cash, 1 game in 20 on tilt", tilted, 1000, stack), promised=False),
    ]


def looks_until(last: int) -> NDArray[np.int64]:
    """A look after each of the first 100 units, and then whenever the run has grown by 5%."""
    later = 100 * 1.05 ** np.arange(math.log(max(last, 100) / 100, 1.05))
    looks = np.unique([*range(1, 101), *later.astype(int), *LENGTHS, last])
    return looks[looks <= last].astype(np.int64)


def coverage(case: Case, runs: int, last: int, rng: np.random.Generator) -> Coverage:
    """The share of runs whose 95% interval holds the truth: at fixed lengths, and at every look."""
    truth, looks = case.truth, looks_until(last)
    fixed = dict.fromkeys((n for n in LENGTHS if n <= last), 0)
    always, widths = 0, np.zeros(2)
    for _ in range(runs):
        held = True
        for sample in case.run(looks, rng):
            if sample.count in fixed:
                low, high = interval(sample, case.bounds)
                fixed[sample.count] += low <= truth <= high
            low, high = interval(sample, case.bounds, watched=True)
            held &= low <= truth <= high
        always += held
        widths += np.ptp(interval(sample, case.bounds)), high - low
    widths /= runs * 2 * 1.96 * case.deviation / math.sqrt(last)
    return Coverage({n: held / runs for n, held in fixed.items()}, always / runs, *widths.tolist())


def verdicts(
    case: Case, test: SequentialTest, runs: int, last: int, rng: np.random.Generator
) -> tuple[dict[Verdict, float], float]:
    """The share of runs that end in each verdict, and their median length."""
    ends: Counter[Verdict] = Counter()
    looks, lengths = looks_until(last), []
    for _ in range(runs):
        for sample in case.run(looks, rng):
            verdict = test.verdict(sample, case.bounds)
            if verdict is not Verdict.UNDECIDED:
                break
        ends[verdict] += 1
        lengths.append(sample.count)
    return {verdict: ends[verdict] / runs for verdict in Verdict}, float(np.median(lengths))


def keeps_its_word(
    shares: dict[Verdict, float], difference: float, test: SequentialTest, runs: int
) -> bool:
    """Whether wrong verdicts are within three standard errors of the stated rates, or rarer."""
    untrue = shares[Verdict.BETTER] * (difference <= 0) + shares[Verdict.WORSE] * (difference >= 0)
    missed = shares[Verdict.NO_DIFFERENCE] * (abs(difference) >= test.margin)
    return all(
        share <= rate + 3 * math.sqrt(rate * (1 - rate) / runs)
        for share, rate in ((untrue, test.alpha), (missed, test.beta))
    )


def rating_coverage(
    elo: Sequence[float], games: int, gauntlet: bool, runs: int, rng: np.random.Generator
) -> float:
    """How often the 95% interval holds the true rating, for the bot where that is least often."""
    truth = np.array(elo) - np.mean(elo)
    pairs = [(i, j) for j in range(len(elo)) for i in range(1 if gauntlet else j) if i < j]
    chances = [1 / (1 + 10 ** ((truth[j] - truth[i]) / 400)) for i, j in pairs]
    held = np.zeros(len(elo))
    for _ in range(runs):
        records = (Sample.of_record(won, games - won) for won in rng.binomial(games, chances))
        ratings = bradley_terry(len(elo), dict(zip(pairs, records, strict=True))).ratings
        held += [r.low <= true <= r.high for r, true in zip(ratings, truth, strict=True)]
    return float(held.min() / runs)


def study_intervals(runs: int, rng: np.random.Generator) -> Iterator[bool]:
    heading("Case", *(f"{n:,}" for n in LENGTHS), "Watched", "Width", "Watched width")
    for case in cases():
        found = coverage(case, runs, LENGTHS[-1], rng)
        shares = [*found.fixed.values(), found.watched]
        widths = (f"{width:.2f}" for width in (found.width, found.watched_width))
        name = case.name if case.promised else f"{case.name} (a limit)"
        row(name, *(f"{100 * share:.1f}" for share in shares), *widths)
        judged = shares if case.promised else [s for n, s in found.fixed.items() if n >= 100]
        yield min(judged) >= LEAST_COVERAGE


def study_sequential_test(runs: int, rng: np.random.Generator) -> Iterator[bool]:
    heading("Case", "Truth", "Better", "Worse", "No difference", "Undecided", "Median units")
    names = ("Duplicate matches, most split", "Cash, 1,000-hand games", "Cash, rare big pots")
    for case in (case for case in cases() if case.name in names):
        test = SequentialTest(margin=0.15 * case.deviation)
        for margins in (-1, 0, 1):
            difference = margins * test.margin
            shares, length = verdicts(case.centred_on(difference), test, runs, 5000, rng)
            truth = ("-margin", "0", "+margin")[margins + 1]
            row(case.name, truth, *(f"{100 * s:.1f}" for s in shares.values()), f"{length:,.0f}")
            yield keeps_its_word(shares, difference, test, runs)


def study_ratings(runs: int, rng: np.random.Generator) -> Iterator[bool]:
    heading("League", "10 games a pair", "100", "1,000")
    for name, elo, gauntlet in (
        ("Round robin, 6 bots over 300 Elo", (0, 50, 100, 100, 200, 300), False),
        ("Round robin, one bot 800 Elo ahead", (0, 0, 0, 800), False),
        ("Gauntlet, 5 bots over 400 Elo", (200, 0, 100, 250, 400), True),
    ):
        shares = [rating_coverage(elo, games, gauntlet, runs, rng) for games in (10, 100, 1000)]
        row(name, *(f"{100 * share:.1f}" for share in shares))
        yield min(shares) >= LEAST_COVERAGE


STUDIES = {"intervals": study_intervals, "test": study_sequential_test, "ratings": study_ratings}


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=4000, help="runs of each case")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=STUDIES, help="one study rather than all")
    options = parser.parse_args()
    failed = 0
    for name in [options.only] if options.only else STUDIES:
        failed += list(STUDIES[name](options.runs, np.random.default_rng(options.seed))).count(
            False
        )
    if failed:
        sys.exit(f"{failed} rows are out of line.")


if __name__ == "__main__":
    main()
