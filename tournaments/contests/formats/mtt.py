"""Multi-table tournaments. One table is a sit-and-go."""

import functools
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Floats
from evaluator.solvers.icm import MOST_EXACT, TRIALS, solve_icm
from harness.seats.lineup import Lineup
from tournaments.contests.formats import Format, Outcomes, Predictions, from_columns
from tournaments.contests.games.mtt.state import MAX_ENTRANTS
from tournaments.contests.games.mtt.tournaments import Tournaments
from tournaments.contests.options import declared
from tournaments.contests.options.payouts import Finishes
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Estimate, Firsts
from tournaments.contests.results.standings import WIN_RATE, Standing, disagrees_beyond
from tournaments.stats import Sample
from tournaments.stats.tally import Tally, samples, summed

_MOST_DRAWS = 20_000_000  # for sampled ICM, over all the entries
_BANDS = 10


class EntryShare(NamedTuple):
    stack: int
    share: Estimate
    icm: float


class Shares(NamedTuple):
    """A bot's. ICM is a model, in which all play equally well, and predicts nothing."""

    share: Estimate  # per entry
    icm: float
    by_entry: list[EntryShare]


class Finishing(NamedTuple):
    """A bot's, per entry."""

    in_the_money: Estimate
    mean_finish: Estimate
    roi: Estimate
    finishes: list[float]  # the share of its entries in each of the `finish_bands`


class PredictedFinish(NamedTuple):
    """A bot's, per entry."""

    predicted_places: list[float]
    predicted_roi: float
    predicted_error: float


class Places(NamedTuple):
    entrants: int
    seats: int
    payouts: list[float]
    finish_bands: list[list[int]]  # each a first and a last place
    capped: int


class _Measure:
    """A score for each place, and the running totals of the scores in rising order."""

    def __init__(self, by_place: NDArray[Any]) -> None:
        self.by_place = by_place.astype(float)
        self.running = np.cumsum(np.append(0.0, np.sort(by_place)))

    def limits(self, entries: int) -> tuple[float, float]:
        """The least and most that so many entries can average, since each place is given once."""
        least, most = self.running[entries], self.running[-1] - self.running[-1 - entries]
        return float(least / entries), float(max(least, most) / entries)

    def estimate(self, sample: Sample, entries: int, watched: bool) -> Estimate:
        found, (least, most) = Estimate.of(sample, self.limits(1), watched), self.limits(entries)
        return Estimate(*(min(max(it, least), most) for it in found))


def mtt_outcomes(places: Any, rounds: Any, capped: Any) -> Outcomes:
    places, rounds = np.asarray(places, np.uint16), np.asarray(rounds, np.uint32)
    return from_columns({"place": places, "rounds": rounds, "capped": np.asarray(capped, bool)})


class Mtt(Format):
    def read(self, options: Options) -> None:
        self.need_entries(2, MAX_ENTRANTS)
        self.size = size = len(self.bot_of)
        self.contest = contest = Tournaments(options, size, declared.TOURNAMENTS.given(size))
        self.take_terms_of(contest)
        self.has_own_payouts = isinstance(options.resolved[declared.PAYOUTS.name], list)
        self._shows_shares = options.has(declared.STACKS)
        shares = np.pad(contest.payouts, (0, size - self.paid_places))
        self._measures = {
            "in_the_money": _Measure(shares > 0),
            "mean_finish": _Measure(np.arange(1, size + 1)),
            "roi": _Measure(contest.returns),
        }
        bands = min(size, _BANDS)
        self._bands = list(pairwise(size * band // bands for band in range(bands + 1)))

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        everyone, groups = np.arange(self.size)[None], np.zeros((count, 1), np.int64)
        places, summaries = self.contest.play(lineup, first, everyone, groups, self.size)
        return mtt_outcomes(places[:, 0], summaries["rounds"][:, 0], summaries["capped"][:, 0])

    def tally(self, outcomes: Outcomes) -> Tally:
        finishes = Finishes(outcomes["place"])
        firsts = np.searchsorted(self.bot_of, np.arange(len(self.entrants)))

        def by_bot(by_place: Any) -> Any:
            return np.add.reduceat(finishes.score(by_place), firsts, axis=1).T

        tally: Tally = {"capped": outcomes["capped"].sum()}
        # One bot wins at most once a game however many entries it has, so this is a plain record.
        for bot, wins in enumerate(by_bot([1.0])):
            tally[f"wins {bot}"] = Sample.of(wins)
        for name, measure in self._measures.items():
            for bot, totals in enumerate(by_bot(measure.by_place)):
                tally[f"{name} {bot}"] = Sample.of(totals, self.entrants[bot].entries)
        in_bands = [by_bot(np.arange(end) >= begin).sum(axis=1) for begin, end in self._bands]
        tally["finishes"] = np.transpose(in_bands)
        if self._shows_shares:
            prizes = finishes.score(self.contest.payouts)
            tally |= summed("share", self.size, np.arange(self.size), prizes, 1)
        return tally

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        finishes = totals.get("finishes", np.zeros((len(self.entrants), len(self._bands))))
        chances, error = predictions.get("wins"), predictions.get("error", 0.0)
        rows = []
        for bot, entrant in enumerate(self.entrants):
            wins, entries = totals.get(f"wins {bot}", Sample()), entrant.entries
            predicted = chances[bot] if chances else None
            measure = WIN_RATE, wins, (0, 1), predicted, watched
            row = Standing.measured(entrant, *measure, error=error * entries)
            row.value, row.low, row.high = (it / entries for it in (row.value, row.low, row.high))
            row.predicted = None if predicted is None else predicted / entries
            won = round(wins.total, 6)
            estimates = {
                name: measure.estimate(totals.get(f"{name} {bot}", Sample()), entries, watched)
                for name, measure in self._measures.items()
            }
            shares = (finishes[bot] / max(wins.count * entries, 1)).tolist()
            row.add(Firsts(int(won) if won == int(won) else won))
            row.add(Finishing(**estimates, finishes=shares))
            if "places" in predictions:
                self._add_predicted_finish(row, bot, totals, predictions)
            if self._shows_shares:
                row.add(self._shares(bot, estimates["roi"], totals, watched))
            rows.append(row)
        return rows

    def _add_predicted_finish(
        self, row: Standing, bot: int, totals: Tally, predictions: Predictions
    ) -> None:
        own, error = self.bot_of == bot, predictions["error"]
        places, roi = (np.array(predictions[it])[own].mean(axis=0) for it in ("places", "returns"))
        row.add(PredictedFinish(places.tolist(), float(roi), error))
        sample, bounds = totals.get(f"roi {bot}", Sample()), self._measures["roi"].limits(1)
        row.disagrees |= disagrees_beyond(sample, float(roi), error, bounds)

    def _shares(self, bot: int, roi: Estimate, totals: Tally, watched: bool) -> Shares:
        entries, rows = np.flatnonzero(self.bot_of == bot).tolist(), []
        for entry, sample in zip(entries, samples(totals, "share", entries), strict=True):
            share = Estimate.of(sample, (0.0, max(self.contest.payouts)), watched)
            rows.append(EntryShare(self.contest.stacks[entry], share, float(self._icm[entry])))
        mean = Estimate(*((1 + it) / self.size for it in roi))
        return Shares(mean, float(self._icm[entries].mean()), rows)

    @functools.cached_property
    def _icm(self) -> Floats:
        trials = None if self.size <= MOST_EXACT else min(TRIALS, _MOST_DRAWS // self.size)
        equities = solve_icm(self.contest.stacks, self.contest.payouts, trials=trials).equities
        kinds = np.unique(self.contest.stacks, return_inverse=True)[1]  # equal ones pool samples
        return np.asarray(np.bincount(kinds, equities) / np.bincount(kinds))[kinds]

    def merit(self, standing: Standing) -> tuple[float, ...]:
        return standing.value, -standing.part(Finishing).mean_finish.value

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        bands, capped = [[begin + 1, end] for begin, end in self._bands], totals.get("capped", 0)
        return [Places(self.size, self.contest.seats, self.contest.payouts, bands, int(capped))]
