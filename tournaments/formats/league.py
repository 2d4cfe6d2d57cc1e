"""A round robin or a gauntlet, of freezeouts or of heads-up cash.

A game is one meeting of two entries, on cards of its own, so pairings are independent. A round
is one game of every fixture, and the rounds follow one another.
"""

import functools
import itertools
import math
from typing import Any

import numpy as np

from evaluator.errors import InputError
from harness.seats.lineup import Lineup
from tournaments.entrants.entrant import Entrant
from tournaments.formats._contests import CashGames, Contest, Matches, plays_cash
from tournaments.formats._format import Format, Outcomes, Predictions
from tournaments.formats._kinds import kinds_of
from tournaments.formats._moments import averaged, mirrored, samples, summed
from tournaments.options import Options
from tournaments.results import Standing
from tournaments.stats import Ratings, Sample, bradley_terry, cycles, disagrees, interval
from tournaments.tally import Tally

MAX_LEAGUE = 100

# `score` and `raw` are the first entry's totals, and `weight` the freezeouts or hands they cover.
OUTCOME = np.dtype(
    [
        ("entries", np.uint8, (2,)),
        ("hands", np.uint32),
        ("weight", np.uint32),
        ("score", np.float64),
        ("raw", np.float64),
    ]
)


class League(Format):
    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, MAX_LEAGUE)
        if len(entrants) < 2:
            raise InputError("bots: a league needs two names. Entries of one name do not meet.")
        self.gauntlet = options.flag("gauntlet")
        self.cash = plays_cash(options, False)
        self.contest: Contest = (
            CashGames(options, 2, 100_000, False) if self.cash else Matches(options, 1000, False)
        )
        self.stack, self.stakes = self.contest.stack, self.contest.stakes
        self.length_option = self.contest.length_option
        # Pairings are between bots, and fixtures between their entries.
        self._pairing = np.full((len(entrants), len(entrants)), -1)
        self.pairings = [
            pair
            for pair in itertools.combinations(range(len(entrants)), 2)
            if not (self.gauntlet and pair[0])
        ]
        self._pairing[*np.transpose(self.pairings)] = np.arange(len(self.pairings))
        self.fixtures = np.argwhere(self._pairing[np.ix_(self.bot_of, self.bot_of)] >= 0)
        self.games = self.contest.rounds * len(self.fixtures)

    @property
    def title(self) -> str:
        return f"{'Gauntlet' if self.gauntlet else 'Round robin'} of {self.contest}"

    @property
    def hands_per_game(self) -> int:
        return self.contest.typical_hands

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        rounds, fixtures = np.divmod(np.arange(first, first + count), len(self.fixtures))
        played = self.contest.play(lineup, first, rounds, self.fixtures[fixtures, None])
        outcomes = np.zeros(count, OUTCOME)
        outcomes["entries"], outcomes["raw"] = self.fixtures[fixtures], played.raw[:, 0, 0]
        outcomes["hands"], outcomes["weight"] = played.hands, played.weights
        lead = played.scores[:, 0, 0] - played.scores[:, 0, 1]
        outcomes["score"] = self.contest.even * played.weights + lead / 2
        return outcomes

    def tally(self, outcomes: Outcomes) -> Tally:
        which = self._pairing[*self.bot_of[outcomes["entries"]].T]
        sums = functools.partial(summed, count=len(self.pairings), which=which)
        weights, raw = outcomes["weight"], outcomes["raw"]
        tally = sums("score", totals=outcomes["score"], weights=weights)
        if self.cash:
            ends = 3 * which + 1 + np.sign(raw).astype(int)  # behind, level or ahead
            tally["ends"] = np.bincount(ends, minlength=3 * len(self.pairings)).reshape(-1, 3)
            return tally | sums("raw", totals=raw, weights=weights)
        return tally | {"wins": np.bincount(which, raw, len(self.pairings)).astype(np.int64)}

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        contest, scores = self.contest, self._samples(totals, "score")
        ratings = self._ratings(totals, scores, watched)
        predicted = predictions.get("pairings", [None] * len(scores))
        raws = self._samples(totals, "raw")
        rows = []
        for bot, entrant in enumerate(self.entrants):
            sides = self._sides(bot)
            shares = [self.entrants[opponent].entries for _, opponent, _ in sides]
            own = [
                scores[at] if first else mirrored(scores[at], contest.even)
                for at, _, first in sides
            ]
            score = averaged(own, shares)
            if self.cash:
                won = [raws[at] if first else mirrored(raws[at], 0) for at, _, first in sides]
                beside = contest.unadjusted(score, averaged(won, shares), watched)
            else:
                beside = self._record(totals, scores, sides)
            exact = [
                value if first or value is None else 2 * contest.even - value
                for value, first in ((predicted[at], first) for at, _, first in sides)
            ]
            rows.append(
                Standing.measured(
                    entrant,
                    contest.metric,
                    score,
                    contest.bounds,
                    predicted=None if None in exact else float(np.average(exact, weights=shares)),
                    watched=watched,
                    **beside,
                    **_rating(ratings, bot),
                )
            )
        return rows

    def details(self, totals: Tally, predictions: Predictions, watched: bool) -> dict[str, Any]:
        bounds, scores = self.contest.bounds, self._samples(totals, "score")
        names = [entrant.name for entrant in self.entrants]
        predicted = predictions.get("pairings", [None] * len(scores))
        raws = self._samples(totals, "raw")
        table = []
        for (first, second), score, raw, exact in zip(
            self.pairings, scores, raws, predicted, strict=True
        ):
            low, high = interval(score, bounds, watched=watched)
            off = exact is not None and not low <= exact <= high and disagrees(score, exact, bounds)
            table.append(
                {"first": names[first], "second": names[second], "games": score.count}
                | {"value": score.mean, "low": low, "high": high}
                | {"predicted": exact, "disagrees": off}
                | ({"raw": raw.mean} if self.cash else {})
            )
        by_pairing = dict(zip(self.pairings, scores, strict=True))
        rings = cycles(by_pairing, bounds, even=self.contest.even, watched=watched)
        groups = self._ratings(totals, scores, watched).groups
        return {
            "gauntlet": self.gauntlet,
            "pairings": table,
            "groups": [[names[bot] for bot in group] for group in groups],
            "cycles": [[names[bot] for bot in ring] for ring in rings],
        }

    def may_predict(self) -> bool:
        able = [self.contest.may_predict(entrant.bot) for entrant in self.entrants]
        return any(able[first] and able[second] for first, second in self.pairings)

    def predict(self) -> Predictions:
        @functools.cache
        def exact(first: int, second: int) -> float | None:
            return self.contest.predict(self.entrants[first].bot, self.entrants[second].bot)

        kinds = kinds_of(self.entrants)
        return {"pairings": [exact(kinds[first], kinds[second]) for first, second in self.pairings]}

    def _samples(self, totals: Tally, name: str) -> list[Sample]:
        return samples(totals, name, range(len(self.pairings)))

    def _sides(self, bot: int) -> list[tuple[int, int, bool]]:
        """(the pairing, the opponent, whether `bot` is its first) for each of its pairings."""
        as_first, as_second = self._pairing[bot].tolist(), self._pairing[:, bot].tolist()
        return [
            (max(one, other), opponent, one >= 0)
            for opponent, (one, other) in enumerate(zip(as_first, as_second, strict=True))
            if max(one, other) >= 0
        ]

    def _record(
        self, totals: Tally, scores: list[Sample], sides: list[tuple[int, int, bool]]
    ) -> dict[str, int]:
        record = {"wins": 0, "losses": 0, "draws": 0}
        for at, _, first in sides if totals else ():
            wins = int(totals["wins"][at])
            draws = round(2 * (scores[at].total - wins))
            record["wins" if first else "losses"] += wins
            record["losses" if first else "wins"] += round(scores[at].weight) - wins - draws
            record["draws"] += draws
        return record

    def _ratings(self, totals: Tally, scores: list[Sample], watched: bool) -> Ratings:
        """A cash game counts as won by whoever ends it with more chips."""
        if self.cash and totals:
            scores = [
                Sample.of_record(won, lost, level) for lost, level, won in totals["ends"].tolist()
            ]
        pairings = dict(zip(self.pairings, scores, strict=True))
        return bradley_terry(len(self.entrants), pairings, watched=watched)


def _rating(ratings: Ratings, bot: int) -> dict[str, Any]:
    """`ranks` are the first and last place, by rating, of the bots that it cannot be told from."""
    rating = ratings.ratings[bot]
    alike = {bot}.union(*(group for group in ratings.groups if bot in group))
    places = [place for place, other in enumerate(ratings.order, 1) if other in alike]
    known = math.isfinite(rating.low)
    return {
        "elo": rating.elo,
        "elo_low": rating.low if known else None,
        "elo_high": rating.high if known else None,
        "elo_ranks": [places[0], places[-1]],
    }
