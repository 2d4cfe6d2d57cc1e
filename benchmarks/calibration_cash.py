"""Do cash results from the real engine cover their truth, and is the adjustment free of bias?

Prints the figures behind docs/statistics.md, and exits 1 if one is out of line.
"""

import argparse
import itertools
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from benchmarks.calibration import LEAST_COVERAGE, heading, row
from bots.shover import Shover
from evaluator import suit_of
from evaluator.rules.chance import seed_words
from harness import Action, Bot, HandResult, Spot, compiled
from tournaments.predicting import formats
from tournaments.running.batches import Batch, play_batch
from tournaments.running.spec import Spec
from tournaments.stats import Sample, interval
from tournaments.stats.tally import added

MOST_ERRORS = 4.0  # a fair estimate is further off than this once in 16,000 tries
METHODS: dict[str, dict[str, Any]] = {
    "raw": {"raw": True},
    "all-ins": {"adjust": "all-ins"},
    "cards": {"adjust": "cards"},
    "full": {},
    "full, duplicate": {"duplicate": True},
}


@compiled
class Suits(Bot):
    """Moves in with two cards of its suit, and otherwise folds."""

    suit: int = 3

    def act(self, spot: Spot) -> Action:
        first, second = spot.hole
        return spot.all_in() if suit_of(first) == suit_of(second) == self.suit else spot.fold()


@compiled
class HighSpade(Bot):
    """Moves in with a high spade: it holds the flushes that `Suits` hopes for."""

    def act(self, spot: Spot) -> Action:
        high = max(spot.hole)
        return spot.all_in() if suit_of(high) == 3 and high >= 32 else spot.fold()


@compiled
class Moody(Bot):
    """Plays by a declared mix, which shifts with the last board that it saw."""

    mood: float = 0.3

    def act(self, spot: Spot) -> Action:
        for card in spot.board:
            self.mood = 0.1 + 0.6 * card / 52
        bets = self.mood * spot.preflop_equity
        actions = spot.fold(), spot.call(), spot.raise_to(spot.min_raise_to + spot.pot)
        return spot.mix(actions, (0.15, 0.85 - bets, bets))


class Chaser(Bot):
    """Learns as it goes: after every second hand it turns loose if it is behind, else tight."""

    STYLES = (Shover(range="10%"), Shover(range="100%"))
    LOOSE: ClassVar[list[bool]] = []  # in each hand so far, from which its truth is worked out
    won: int = 0
    loose: bool = False

    def act(self, spot: Spot) -> Action:
        return self.STYLES[self.loose].act(spot)

    def hand_ended(self, result: HandResult) -> None:
        self.LOOSE.append(self.loose)
        self.won += result.won
        if result.hand_number % 2:
            self.loose = self.won < 0


@dataclass(frozen=True)
class Pairing:
    """The first bot's truth is its exact prediction, or 0 where all the bots are alike."""

    name: str
    bots: tuple[Any, ...]
    options: dict[str, Any] = field(default_factory=dict)

    def spec(self, **more: Any) -> Spec:
        return Spec({"format": "cash", "bots": self.bots, **self.options, **more})

    def truth(self) -> float:
        if len(set(self.bots)) == 1:
            return 0.0
        return float(formats.predict(self.spec().format)["bb_per_100"][0])


PUSH_FOLD = (
    Pairing("`alice`, `bob`", ("alice", "bob")),
    Pairing("`nash`, `bob`, 10 bb", ("nash", "bob"), {"stack": 20}),
    Pairing("`nash`, `caller`, antes", ("nash", "caller"), {"stack": 40, "ante": 1}),
    Pairing("Mixed ranges, 15 bb", ("shover(range='100%:0.4')", "caller"), {"stack": 30}),
)
UNPREDICTED = (
    Pairing("Two that look at suits", (Suits, HighSpade), {"stack": 40}),
    Pairing("The same and a third", (Suits, HighSpade, "shover"), {"stack": 40}),
    Pairing("Adaptive mixes, `random`", (Moody, "random"), {"stack": 60}),
)
COVERED = (
    (PUSH_FOLD[0], "raw"),
    (PUSH_FOLD[0], "full"),
    (PUSH_FOLD[1], "all-ins"),
    (PUSH_FOLD[2], "full, duplicate"),
    (PUSH_FOLD[3], "full"),
    (Pairing("Adaptive mixes, twice", (Moody, Moody), {"stack": 60}), "full"),
    (Pairing("Three of `shover`", ("shover",) * 3, {"stack": 20}), "full"),
)
_ROSTER = "tag", "maniac", "rock", "station", "lag", "shover", "folder", "bob", "caller"
LEARNING = Pairing("One that learns, `caller`", (Chaser, "caller"), {"stack": 40})
SEATED = (
    Pairing("`bob`, `nash`, `folder`, 5 bb", ("bob", "nash", "folder"), {"stack": 10}),
    *(
        Pairing(f"`bob`, `nash`, {seats - 2} of `folder`, 5 bb", bots, {"stack": 10})
        for seats in (6, 9)
        for bots in [("bob", "nash", f"folder@{seats - 2}")]
    ),
    *(
        Pairing(f"{len(bots)} of the roster, 20 bb", bots, {"stack": 40})
        for bots in (_ROSTER[:3], _ROSTER[:6], _ROSTER)
    ),
)
_DRAWN = {"format": "league", "seats": 6, "stack": 40, "game_hands": 60}
DRAWN = (
    Pairing("Nine of the roster", _ROSTER, _DRAWN),
    Pairing("30 of `rock`, and `maniac`", ("rock", "rock@29", "maniac"), _DRAWN),
    Pairing("`station` among eight", ("station", *_ROSTER[:3], *_ROSTER[4:]), _DRAWN),
)
FEW_GAMES = (
    (PUSH_FOLD[0], "raw", 1),
    (PUSH_FOLD[0], "full", 1),
    (PUSH_FOLD[1], "full, duplicate", 2),
    (PUSH_FOLD[3], "full", 10),
    (Pairing("`tag`, twice", ("tag", "tag")), "full", 1),
    (LEARNING, "raw", 2),
    (LEARNING, "full", 1),
)


def games_of(spec: Spec) -> Iterator[tuple[Any, Any, Any]]:
    """In batches: the first bot's raw and scored totals in bb/100, and the hands of each game."""
    lineup, scale = spec.lineup(), 100 / spec.format.stakes.unit
    for first in range(0, spec.format.games, 2000):
        games = spec.format.play(lineup, first, min(2000, spec.format.games - first))
        scored = games["adjusted" if "adjusted" in games.dtype.names else "won"]
        yield games["won"][:, 0] * scale, scored[:, 0] * scale, games["hands"]
    if lineup.take_faults()[0]:
        raise SystemExit("A bot has faults.")


def play(pairing: Pairing, method: str, **options: Any) -> tuple[Any, ...]:
    spec = pairing.spec(**METHODS[method], **options)
    return tuple(map(np.concatenate, zip(*games_of(spec), strict=True)))


def coverage(
    pairing: Pairing, method: str, runs: int, games: int, game_hands: int, seed: int
) -> tuple[float, float]:
    """The share of runs whose interval holds the truth at the end, and after every game."""
    rotations = len(pairing.bots) if "duplicate" in METHODS[method] else 1
    length = runs * games * game_hands * rotations
    _, totals, hands = play(pairing, method, hands=length, game_hands=game_hands, seed=seed)
    truth, bounds = pairing.truth(), pairing.spec().format.contest.bounds
    fixed = watched = 0
    for run in totals.reshape(runs, games):
        sample, held = Sample(), True
        for total in run:
            sample += Sample(1, total, size := float(hands[0]), ww=size**2, www=size**3)
            low, high = interval(sample, bounds, watched=True)
            held &= low <= truth <= high
        low, high = interval(sample, bounds)
        fixed, watched = fixed + (low <= truth <= high), watched + held
    return fixed / runs, watched / runs


def coverage_from_hands(
    pairing: Pairing, method: str, runs: int, games: int, hands: int, seed: int
) -> tuple[float, float, float]:
    """For runs of a few games: the coverage at the end and after every game, and the half-width."""
    rotations = len(pairing.bots) if "duplicate" in METHODS[method] else 1
    spec = pairing.spec(**METHODS[method], hands=hands, game_hands=hands // games // rotations)
    learns = pairing.bots[0] is Chaser
    styles = Chaser.STYLES if learns else pairing.bots[:1]
    rates = [replace(pairing, bots=(it, *pairing.bots[1:])).truth() for it in styles]
    lineup, found = spec.lineup(), []
    for run in range(runs):
        lineup.table.seed[:] = seed_words(seed * runs + run)
        Chaser.LOOSE.clear()
        totals, held = dict[str, Any](), True
        for game in range(games):
            totals = added(totals, play_batch(spec, lineup, Batch(0, game, 1, (0, 0))).tally)
            truth = np.mean([rates[it] for it in Chaser.LOOSE]) if learns else rates[0]
            watched = spec.format.standings(totals, {}, True)[0]
            held &= watched.low <= truth <= watched.high
        fixed = spec.format.standings(totals, {}, False)[0]
        found.append((fixed.low <= truth <= fixed.high, held, (fixed.high - fixed.low) / 2))
    at_the_end, throughout, half_width = np.mean(found, axis=0).tolist()
    return at_the_end, throughout, half_width


def coverage_at_a_table(
    pairing: Pairing, runs: int, seed: int, truth: float, **length: int
) -> tuple[int, float, float]:
    """The games in a run of this length, its coverage at the end, and its median half-width."""
    spec = pairing.spec(**length)
    lineup, games, rows = spec.lineup(), spec.format.games, []
    for run in range(runs):
        lineup.table.seed[:] = seed_words(seed * runs + run)
        totals = play_batch(spec, lineup, Batch(0, 0, games, (0,) * len(spec.entrants))).tally
        rows.append(spec.format.standings(totals, {}, False)[0])
    held = sum(it.low <= truth <= it.high for it in rows) / runs
    return games, held, float(np.median([it.high - it.low for it in rows])) / 2


def errors_off(pairing: Pairing, method: str, hands: int, seed: int, truth: Sample) -> float:
    """How many standard errors a run lies from the truth, which may have an error of its own."""
    _, totals, weights = play(pairing, method, hands=hands, seed=seed)
    sample = Sample.of(totals, weights)
    error = np.hypot(sample.standard_error, truth.standard_error)
    return float((sample.mean - truth.mean) / error)


def exactly(value: float) -> Sample:
    return Sample.of([value, value])


def long_raw_run(pairing: Pairing, hands: int, seed: int) -> Sample:
    _, totals, weights = play(pairing, "raw", hands=hands, seed=seed)
    return Sample.of(totals, weights)


def study_coverage(options: argparse.Namespace) -> Iterator[bool]:
    heading("Bots", "Method", "At the end", "Watched")
    for number, (pairing, method) in enumerate(COVERED):
        seed = 100 * options.seed + number
        shares = coverage(pairing, method, options.runs, 25, 80, seed)
        row(pairing.name, method, *(f"{100 * share:.1f}" for share in shares))
        yield min(shares) >= LEAST_COVERAGE


def study_hands(options: argparse.Namespace) -> Iterator[bool]:
    heading("Bots, 500 hands", "Method", "Games", "At the end", "Watched", "± bb/100")
    for number, (pairing, method, games) in enumerate(FEW_GAMES):
        seed = 100 * options.seed + number
        *shares, width = coverage_from_hands(pairing, method, options.runs, games, 500, seed)
        row(pairing.name, method, str(games), *(f"{100 * it:.1f}" for it in shares), f"{width:.0f}")
        yield min(shares) >= LEAST_COVERAGE


def study_seats(options: argparse.Namespace) -> Iterator[bool]:
    """The last length has the fewest games that get an ordinary interval."""
    heading("Bots", "Hands", "Games", "At the end", "± bb/100")
    for number, pairing in enumerate(SEATED):
        seed, least = 100 * options.seed + number, pairing.spec().format.seatings_needed
        _, totals, hands = play(pairing, "full", hands=4 * options.hands, game_hands=90, seed=seed)
        truth = Sample.of(totals, hands).mean
        for length in {"hands": 500}, {"hands": 3000}, {"hands": 180 * least, "game_hands": 180}:
            games, held, width = coverage_at_a_table(pairing, options.runs, seed, truth, **length)
            cells = f"{length['hands']:,}", str(games), f"{100 * held:.1f}", f"{width:.0f}"
            row(pairing.name, *cells)
            yield held >= LEAST_COVERAGE


def study_drawn(options: argparse.Namespace) -> Iterator[bool]:
    """The truth is from a long raw run. The first length is the fewest games that get an ordinary
    interval."""
    heading("Bots", "Stacks", "Games each", "At the end", "± bb/100")
    for number, (drawn, carry) in enumerate(itertools.product(DRAWN, (False, True))):
        seed, pairing = (
            100 * options.seed + number,
            replace(drawn, options=drawn.options | {"carry": carry}),
        )
        long = pairing.spec(hands=2 * options.hands, raw=True, seed=seed)
        totals = long.format.tally(long.format.play(long.lineup(), 0, long.format.games))
        truth = long.format.standings(totals, {}, False)[0].value
        for games in long.format.seatings_needed, 120:
            _, held, width = coverage_at_a_table(pairing, options.runs, seed, truth, games=games)
            cells = "carried" if carry else "reset", str(games), f"{100 * held:.1f}", f"{width:.0f}"
            row(pairing.name, *cells)
            yield held >= LEAST_COVERAGE


def study_bias(options: argparse.Namespace) -> Iterator[bool]:
    methods = [method for method in METHODS if method != "raw"]
    heading("Bots", "Truth, bb/100", *methods)
    for number, pairing in enumerate(PUSH_FOLD + UNPREDICTED):
        seed = 100 * options.seed + 10 * number
        if pairing in PUSH_FOLD:
            truth = exactly(pairing.truth())
            cell = f"{truth.mean:+.2f}"
        else:
            truth = long_raw_run(pairing, 10 * options.hands, seed)
            cell = f"{truth.mean:+.2f} ± {1.96 * truth.standard_error:.2f}"
        errors = [
            errors_off(pairing, method, options.hands, seed + place, truth)
            for place, method in enumerate(methods, 1)
        ]
        row(pairing.name, cell, *(f"{each:+.1f}" for each in errors))
        yield max(map(abs, errors)) < MOST_ERRORS


STUDIES = {
    "coverage": study_coverage,
    "hands": study_hands,
    "seats": study_seats,
    "drawn": study_drawn,
    "bias": study_bias,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=4000, help="for each row of coverage")
    parser.add_argument("--hands", type=int, default=1_000_000, help="for each figure of bias")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=STUDIES, help="one study rather than all")
    options = parser.parse_args()
    names = [options.only] if options.only else STUDIES
    if failed := [passed for name in names for passed in STUDIES[name](options)].count(False):
        sys.exit(f"{failed} rows are out of line.")


if __name__ == "__main__":
    main()
