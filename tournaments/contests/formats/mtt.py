"""Multi-table tournaments. One table is a sit-and-go."""

import functools
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluator.jit.kernels import kernel
from harness.engine.table import Table
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats._format import Format, Outcomes, Predictions, Spread, Winnings
from tournaments.contests.formats.parts.kinds import kinds_of
from tournaments.contests.formats.parts.shares import PoolShares
from tournaments.contests.games.mtt.conditions import Conditions
from tournaments.contests.games.mtt.rounds import play_round, register, start
from tournaments.contests.games.mtt.state import MAX_ENTRANTS, Tournament
from tournaments.contests.options import declared
from tournaments.contests.options.payouts import Finishes, payouts_text, read_payouts
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Estimate
from tournaments.contests.results.standings import WIN_RATE, Standing, disagrees_beyond
from tournaments.predicting.predictions import RUN_PATIENCE
from tournaments.predicting.refusals import Attempts, is_predictable
from tournaments.predicting.tables import MOST_BOTS, predict_places
from tournaments.stats import Sample, interval
from tournaments.stats.tally import Tally

_BANDS = 10


@kernel
def _register_all(tournament: Tournament, players: Any) -> None:
    tournament.entrants = len(players)
    for entry in range(len(players)):
        register(tournament, entry, players[entry])


@kernel
def _play(
    table: Table,
    tournament: Tournament,
    levels: Any,
    first: int,
    places: Any,
    rounds: Any,
    capped: Any,
) -> None:
    for row in range(len(places)):
        start(table, tournament, levels, first + row, False)
        while tournament.left:
            play_round(table, tournament, levels)
        rounds[row], capped[row] = tournament.rounds, tournament.capped
        for entry in range(tournament.entrants):
            places[row, entry] = tournament.place[entry]


class Finishing(NamedTuple):
    """A bot's, per entry."""

    wins: float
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


class _Measure(NamedTuple):
    """A score for each place, and the running totals of the scores in rising order."""

    by_place: NDArray[np.float64]
    running: NDArray[np.float64]

    @classmethod
    def of(cls, by_place: NDArray[Any]) -> "_Measure":
        return cls(by_place.astype(float), np.cumsum(np.append(0.0, np.sort(by_place))))

    def limits(self, entries: int) -> tuple[float, float]:
        """The least and most that so many entries can average, since each place is given once."""
        least, most = self.running[entries], self.running[-1] - self.running[-1 - entries]
        return float(least / entries), float(max(least, most) / entries)

    def estimate(self, sample: Sample, entries: int, watched: bool) -> Estimate:
        low, high = interval(sample, self.limits(1), watched=watched)
        least, most = self.limits(entries)
        return Estimate(*(min(max(it, least), most) for it in (sample.mean, low, high)))


class Mtt(Format):
    out_of_reach = "A tournament is predicted only with two or three entries at one table."

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, MAX_ENTRANTS)
        self.size = size = len(self.bot_of)
        self.games = options.length(declared.TOURNAMENTS.given(size))
        self.conditions = Conditions.read(options, size, uneven=True)
        self.table_size = min(size, self.conditions.seats)
        self.stack, self.stakes = self.conditions.stack, self.conditions.structure.first
        self.payouts = read_payouts(options, size)
        self.paid_places = len(self.payouts)
        self._has_own_payouts = isinstance(options.resolved[declared.PAYOUTS.name], list)
        given = options.has(declared.STACKS)
        self._shares = PoolShares(self.conditions.stacks, self.payouts) if given else None
        self.outcome = [("place", np.uint16, (size,)), ("rounds", np.uint32), ("capped", bool)]
        shares = np.pad(self.payouts, (0, size - len(self.payouts)))
        self._measures = {
            "in_the_money": _Measure.of(shares > 0),
            "mean_finish": _Measure.of(np.arange(1, size + 1)),
            "roi": _Measure.of(shares * size - 1),
        }
        bands = min(size, _BANDS)
        self._bands = list(pairwise(size * band // bands for band in range(bands + 1)))

    @property
    def title(self) -> str:
        return self.conditions.title(self.size)

    @property
    def hands_per_game(self) -> int:
        return self.conditions.work(self.size)

    def set_up(self, lineup: Lineup) -> Tournament:
        """A tournament that is ready to `start`."""
        lineup.set_payouts(self.payouts)
        tournament = self.conditions.set_up(lineup.table)
        _register_all(tournament, lineup.players)
        return tournament

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        outcomes = np.zeros(count, self.outcome)
        results = [outcomes[name].copy() for name in ("place", "rounds", "capped")]
        _play(lineup.table, self.set_up(lineup), self.conditions.structure.levels, first, *results)
        outcomes["place"], outcomes["rounds"], outcomes["capped"] = results
        return outcomes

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
        return tally | (self._shares.tally(finishes) if self._shares else {})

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
            row.add(Finishing(int(won) if won == int(won) else won, **estimates, finishes=shares))
            if "places" in predictions:
                self._add_predicted_finish(row, bot, totals, predictions)
            if self._shares:
                own = np.flatnonzero(self.bot_of == bot)
                row.add(self._shares.of(own, estimates["roi"], totals, watched))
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

    def merit(self, standing: Standing) -> tuple[float, ...]:
        return standing.value, -standing.part(Finishing).mean_finish.value

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        bands, capped = [[begin + 1, end] for begin, end in self._bands], totals.get("capped", 0)
        return [Places(self.size, self.conditions.seats, self.payouts, bands, int(capped))]

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        capped = self.conditions.cap_notes(int(totals.get("capped", 0)))
        payouts = [f"Payouts: {payouts_text(self.payouts)}."] * self._has_own_payouts
        error = predictions.get("error")
        errors = [f"The predictions are good to ±{100 * error:.2g} points."] if error else []
        return payouts + capped + errors + super().notes(totals, predictions)

    def winnings(self, totals: Tally, standings: list[Standing]) -> Winnings:
        games = totals["wins 0"].count
        buy_ins = [row.part(Finishing).roi.value * row.entries * games for row in standings]
        return Winnings("buy-ins won", buy_ins)

    def spread(self, standings: list[Standing], games: int) -> Spread:
        shares = {row.bot: row.part(Finishing).finishes for row in standings}
        return Spread([(begin + 1, end) for begin, end in self._bands], shares)

    def may_predict(self) -> bool:
        return self._all_alike() or self._can_be_solved()

    def predict(self) -> Predictions:
        """`wins` has each bot's chance that one of its entries wins. The rest is by entry."""
        attempts, setup = Attempts(), self.conditions.to_predict(self.size, self.payouts)
        if self._all_alike():
            return {"wins": [entrant.entries / self.size for entrant in self.entrants]}
        solve = functools.partial(predict_places, setup=setup, patience=RUN_PATIENCE)
        found = attempts.answer(solve, *(self.entrants[bot] for bot in self.bot_of))
        if found is None:
            return attempts.why_not
        wins = np.bincount(self.bot_of, [places[0] for places in found.places])
        return {"wins": wins.tolist()} | found._asdict()

    def _all_alike(self) -> bool:
        level = len(set(self.conditions.stacks)) == 1
        return level and len(self.entrants) > 1 and not any(kinds_of(self.entrants))

    def _can_be_solved(self) -> bool:
        able = all(is_predictable(entrant.bot) for entrant in self.entrants)
        return able and self.size <= min(MOST_BOTS, self.conditions.seats)
