"""What a league's totals come to: each pairing's result, each bot's row, and the ratings."""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evaluator.errors import InputError
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.games.contest import Contest
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Elo, Estimate, Pairing, Pairings, WinLoss
from tournaments.contests.results.standings import WIN_RATE, Standing
from tournaments.stats import Sample, bradley_terry, cycles, disagrees, interval
from tournaments.stats.tally import Tally, averaged, mirrored, pooling_is_narrower, samples

MAX_LEAGUE = 100


def read_pairings(options: Options, bots: int, seats: int = 0) -> list[list[int]]:
    """The option, if given. Pairs are put in order, each once, but tables of `seats` stay so."""

    def parse(given: Any) -> list[list[int]]:
        try:
            tables = [sorted(map(operator.index, table)) for table in given] or [[]]
        except TypeError:
            tables = [[]]
        size, numbers = seats or 2, set(range(bots))
        if not all(len(it) == len(numbers.intersection(it)) == size for it in tables):
            raise InputError(
                f"pairings must list {f'tables of {seats}' if seats else 'pairs of'} different "
                f"bots, numbered 0 to {bots - 1}, as {[[*range(size)], [0, *range(2, size + 1)]]}."
            )
        if idle := numbers.difference(*tables):
            raise InputError(f"pairings: bot {min(idle)} meets nobody. Pair it, or leave it out.")
        return tables if seats else sorted(map(list, set(map(tuple, tables))))

    if options.has(declared.PAIRINGS) and options.flag(declared.GAUNTLET):
        raise InputError("Give gauntlet or pairings, not both.")
    return options.read(declared.PAIRINGS, parse) if options.has(declared.PAIRINGS) else []


class Side(NamedTuple):
    """A pairing as one of its bots sees it."""

    opponent: int
    score: Sample
    raw: Sample  # this and `plain` are empty in freezeouts
    plain: Sample
    record: list[int]  # wins, draws and losses; a cash game is won by ending it ahead
    predicted: float | None

    def turned(self, opponent: int, even: float) -> "Side":
        exact = None if self.predicted is None else 2 * even - self.predicted
        score, raw, plain = (mirrored(it, even) for it in (self.score, self.raw, self.plain))
        return Side(opponent, score, raw, plain, self.record[::-1], exact)


class LeagueTable:
    def __init__(
        self,
        entrants: list[Entrant],
        contest: Contest,
        pairings: list[tuple[int, int]],
        totals: Tally,
        predicted: list[float | None],
        watched: bool,
        marks: Sequence[int] = (),
    ) -> None:
        self._entrants, self._contest, self._watched = entrants, contest, watched
        self._sides: list[list[Side]] = [[] for _ in entrants]
        self._first_sides: dict[tuple[int, int], Side] = {}
        self._in_cash = contest.metric != WIN_RATE
        scores, raws, plains = (
            samples(totals, key, range(len(pairings))) for key in ("score", "raw", "plain")
        )
        self._busts = np.zeros(len(entrants))
        np.add.at(self._busts, np.transpose(pairings), totals.get("busts", 0))
        records = totals.get("records", np.zeros((len(pairings), 3), int)).tolist()
        for at, (first, second) in enumerate(pairings):
            side = Side(second, scores[at], raws[at], plains[at], records[at], predicted[at])
            self._first_sides[first, second] = side
            self._sides[first].append(side)
            self._sides[second].append(side.turned(first, contest.even))
        if self._in_cash:
            scores = [Sample.of_record(wins, losses, draws) for wins, draws, losses in records]
        by_pairing = dict(zip(pairings, scores, strict=True))
        self._ratings = bradley_terry(len(entrants), by_pairing, watched=watched, marks=marks)

    def standing(self, bot: int) -> Standing:
        contest, sides = self._contest, self._sides[bot]
        shares = [self._entrants[side.opponent].entries for side in sides]
        exact = [side.predicted for side in sides if side.predicted is not None]
        scores = [side.score for side in sides]
        pooled = pooling_is_narrower(scores, shares, contest.bounds, self._watched)
        score = averaged(scores, shares, pooled)
        if self._in_cash:
            raw = averaged([side.raw for side in sides], shares, pooled)
            plain = averaged([side.plain for side in sides], shares, pooled)
            beside = contest.unadjusted(score, raw, plain, self._watched)
        else:
            wins, draws, losses = np.sum([side.record for side in sides], axis=0).tolist()
            beside = WinLoss(wins, losses, draws)
        mean = float(np.average(exact, weights=shares)) if len(exact) == len(sides) else None
        measure = contest.metric, score, contest.bounds, mean, self._watched
        row = Standing.measured(self._entrants[bot], *measure, beside, self._rating(bot))
        return contest.with_busts(row, Sample(total=self._busts[bot], weight=score.weight))

    def against(self, bot: int, rivals: Sequence[int]) -> Estimate:
        """Its mean score against these. Against itself, a bot is level."""
        even = self._contest.even
        scores = [side.score for side in self._sides[bot] if side.opponent in rivals]
        if not scores:
            return Estimate(even, even, even)
        bounds, alike, share = self._contest.bounds, [1] * len(scores), len(scores) / len(rivals)
        score = averaged(scores, alike, pooling_is_narrower(scores, alike, bounds, self._watched))
        found = Estimate.of(score, bounds, self._watched)
        return Estimate(*(even + share * (it - even) for it in found))

    def pairings(self, gauntlet: bool) -> Pairings:
        contest, names = self._contest, [entrant.name for entrant in self._entrants]
        scores = {pair: side.score for pair, side in self._first_sides.items()}
        rings = cycles(scores, contest.bounds, even=contest.even, watched=self._watched)
        return Pairings(
            gauntlet,
            [self._pairing(names[a], names[b], side) for (a, b), side in self._first_sides.items()],
            [[names[bot] for bot in group] for group in self._ratings.groups],
            [[names[bot] for bot in ring] for ring in rings],
        )

    def _pairing(self, first: str, second: str, side: Side) -> Pairing:
        score, exact, bounds = side.score, side.predicted, self._contest.bounds
        low, high = interval(score, bounds, watched=self._watched)
        off = exact is not None and not low <= exact <= high and disagrees(score, exact, bounds)
        raw = side.raw.mean if self._in_cash else None
        return Pairing(first, second, score.count, score.mean, low, high, exact, off, raw)

    def _rating(self, bot: int) -> Elo:
        rating = self._ratings.ratings[bot]
        alike = {bot}.union(*(group for group in self._ratings.groups if bot in group))
        places = [place for place, other in enumerate(self._ratings.order, 1) if other in alike]
        low, high = (rating.low, rating.high) if math.isfinite(rating.low) else (None, None)
        return Elo(rating.elo, low, high, [places[0], places[-1]])
