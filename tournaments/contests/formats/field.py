"""One bot against fields of others: does it win a tournament of N as often as a knockout of N?

The first bot plays each other bot's copies, heads-up and at each size. Games take these pairings
in turn, and each ends when the first bot is out.
"""

import functools
import math
import re
from typing import Any, NamedTuple

import numpy as np

from evaluator.arrays import Integers
from evaluator.errors import InputError
from evaluator.inputs import parse_count
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats import Format, Outcomes, Predictions, from_columns
from tournaments.contests.games.mtt.state import MAX_ENTRANTS
from tournaments.contests.games.mtt.tournaments import NOBODY, Tournaments
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Estimate
from tournaments.contests.results.standings import WIN_RATE, Standing
from tournaments.stats import Sample
from tournaments.stats.tally import Tally

TRIALS = 10_000  # of each pairing, by default
FEWEST_WINS = 5  # fewer give a bound, and no estimate
MAX_FIELDS = MAX_SIZES = 12
MORE, LESS, UNSETTLED = "more", "less", "unsettled"


def _sizes(given: Any) -> list[int]:
    parts = re.findall(r"[^\s,;/]+", given) if isinstance(given, str) else given
    parts = parts if isinstance(parts, list | tuple | range) else [parts]
    sizes = {parse_count(size, "sizes", low=3, high=MAX_ENTRANTS) for size in parts}
    if not 0 < len(sizes) <= MAX_SIZES:
        raise InputError(f"sizes must list 1 to {MAX_SIZES} numbers of entrants, as [8, 64, 512].")
    return sorted(sizes)


class Knockout(NamedTuple):
    beside: Estimate
    exact: bool


class Ratio(NamedTuple):
    value: float | None
    low: float | None
    high: float | None


class AtSize(NamedTuple):
    field: str
    entrants: int
    trials: int
    wins: float
    too_rare: bool
    tournament: Estimate
    knockout: Knockout
    ratio: Ratio
    verdict: str


class Sizes(NamedTuple):
    seats: int
    comparisons: list[AtSize]
    capped: int


class Field(Format):
    """The standings are the heads-up games, and the result's `Sizes` has the comparisons."""

    bot_fields = ("field",)

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        """Each field's bot gets the entries that the largest size needs."""
        entrants, copies = super().read_bots(options), options.read(declared.SIZES, _sizes)[-1] - 1
        if not 2 <= len(entrants) <= MAX_FIELDS + 1:
            raise InputError(f"bots: field takes a bot, then 1 to {MAX_FIELDS} to fill its fields.")
        for entrant, needed in zip(entrants, [1] + [copies] * MAX_FIELDS, strict=False):
            if entrant.entries not in (1, needed):
                raise InputError(f"bots: leave out the @ of {entrant.name}, as sizes sets that.")
            entrant.entries = needed
        return entrants

    def read(self, options: Options) -> None:
        self.sizes = options.read(declared.SIZES, _sizes)
        if options.has(declared.PRECISION):
            raise InputError("precision: field has no one measure to hold to it. Give games.")
        self.pairings = [
            (bot, size) for bot in range(1, len(self.entrants)) for size in (2, *self.sizes)
        ]
        self.games_in_a_round = len(self.pairings)
        games = declared.GAMES.but(default=TRIALS * len(self.pairings))
        self.contest = Tournaments(options, self.sizes[-1], games, for_the_title=True)
        self.take_terms_of(self.contest)
        self.games = self.contest.rounds  # the option counts those of all the pairings
        hands = sum(self.contest.hands_with(size) for _, size in self.pairings)
        self.hands_per_game = hands // len(self.pairings)

    @functools.cached_property
    def _fields(self) -> Integers:
        """The entries of each pairing."""
        fields = np.full((len(self.pairings), self.sizes[-1]), NOBODY)
        for field, (bot, size) in zip(fields, self.pairings, strict=True):
            field[0], field[1:size] = 0, np.flatnonzero(self.bot_of == bot)[: size - 1]
        return fields

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        turns = np.arange(first, first + count) % len(self.pairings)
        places, summaries = self.contest.play(lineup, first, self._fields, turns[:, None].copy(), 1)
        (bots, sizes), place = np.array(self.pairings)[turns].T, places[:, 0, 0]
        won = (place == 1) / np.maximum(summaries["winners"][:, 0], 1)
        return from_columns(
            {
                "field": bots.astype(np.uint8),  # the bot that fills it
                "entrants": sizes.astype(np.uint16),
                "place": place,  # the first bot's
                "won": won.astype(np.float32),  # its share of first place
                "rounds": summaries["rounds"][:, 0],
                "capped": summaries["capped"][:, 0],
            }
        )

    def tally(self, outcomes: Outcomes) -> Tally:
        tally: Tally = {"capped": outcomes["capped"].sum()}
        for bot, size in self.pairings:
            won = outcomes["won"][(outcomes["field"] == bot) & (outcomes["entrants"] == size)]
            tally[f"wins {bot} {size}"] = Sample.of(won)
            if size == 2:
                tally[f"losses {bot}"] = Sample.of(1 - won)
        return tally

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        fields = range(1, len(self.entrants))
        chances = predictions.get("heads_up", [None] * len(fields))
        samples = [sum((totals.get(f"wins {bot} 2", Sample()) for bot in fields), Sample())]
        samples += [totals.get(f"losses {bot}", Sample()) for bot in fields]
        predicted = [None if None in chances else float(np.mean(chances))]
        predicted += [None if chance is None else 1 - chance for chance in chances]
        rows = []
        for entrant, sample, chance in zip(self.entrants, samples, predicted, strict=True):
            rows.append(Standing.measured(entrant, WIN_RATE, sample, (0, 1), chance, watched))
            rows[-1].entries = 1
        return rows

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        chances = predictions.get("heads_up", [None] * (len(self.entrants) - 1))
        comparisons = []
        for bot, size in self.pairings:
            if size > 2:
                wins, heads_up = (totals.get(f"wins {bot} {it}", Sample()) for it in (size, 2))
                name, exact = self.entrants[bot].name, chances[bot - 1]
                comparisons.append(against_knockout(name, wins, size, heads_up, exact, watched))
        return [Sizes(self.contest.seats, comparisons, int(totals.get("capped", 0)))]


def against_knockout(
    field: str, wins: Sample, entrants: int, heads_up: Sample, exact: float | None, watched: bool
) -> AtSize:
    """A tournament's win rate beside (the heads-up chance)^(log2 entrants), and their ratio.

    Where the heads-up chance is measured too, each side's interval takes half of the ratio's 5%.
    """

    def knockout(level: float) -> Estimate:
        ends = Estimate.of(heads_up, (0, 1), watched, level) if exact is None else [exact] * 3
        return Estimate(*(it ** math.log2(entrants) for it in ends))

    level = 0.975 if exact is None else 0.95
    rate, low, high = Estimate.of(wins, (0, 1), watched, level)
    chance, least, most = knockout(level)
    too_rare = wins.total < FEWEST_WINS
    ratio = Ratio(None if too_rare else _over(rate, chance), _over(low, most), _over(high, least))
    measured = Estimate.of(wins, (0, 1), watched), Knockout(knockout(0.95), exact is not None)
    verdict = MORE if low > most else LESS if high < least else UNSETTLED
    counts = entrants, wins.count, round(wins.total, 3)
    return AtSize(field, *counts, too_rare, *measured, ratio, verdict)


def _over(top: float, bottom: float) -> float | None:
    return top / bottom if bottom and math.isfinite(top / bottom) else None
