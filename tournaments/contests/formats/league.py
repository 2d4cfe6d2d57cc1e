"""A round robin or a gauntlet, of freezeouts or of heads-up cash.

A game is one meeting of two entries, on cards of its own, so pairings are independent. A round
is one game of every fixture, and the rounds follow one another.
"""

import functools
import itertools
import operator
from typing import Any

import numpy as np

from evaluator.errors import InputError
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats._format import Format, Outcomes, Predictions, Winnings
from tournaments.contests.formats.parts.kinds import kinds_of
from tournaments.contests.formats.parts.league_table import LeagueTable
from tournaments.contests.games.contests import CashGames, Contest, Matches, plays_cash
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import Standing
from tournaments.predicting.refusals import Attempts
from tournaments.stats.moments import samples, summed
from tournaments.stats.tally import Tally

MAX_LEAGUE = 100

# `score` and `raw` are the first entry's totals, and `weight` the freezeouts or hands they cover.
# In cash there is `plain` too, as in `Scores`.
_FIELDS = [
    ("entries", np.uint8, (2,)),
    ("hands", np.uint32),
    ("weight", np.uint32),
    ("score", np.float64),
    ("raw", np.float64),
]


class League(Format):
    entry_fields = ("entries",)

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, MAX_LEAGUE)
        if len(entrants) < 2:
            raise InputError("bots: a league needs two names. Entries of one name do not meet.")
        self.gauntlet = options.flag(declared.GAUNTLET)
        self.cash = plays_cash(options, declared.LEAGUE_CASH)
        self.contest: Contest
        if self.cash:
            self.contest = CashGames(options, 2, declared.LEAGUE_HANDS, False)
        else:
            self.contest = Matches(options, declared.LEAGUE_GAMES, False)
        self.stack, self.stakes = self.contest.stack, self.contest.stakes
        self.length_per_game = self.contest.length_per_game
        self.length_option = self.contest.length_option
        # Pairings are between bots, and fixtures between their entries.
        self._pairing = np.full((len(entrants), len(entrants)), -1)
        self.pairings = [
            pair
            for pair in itertools.combinations(range(len(entrants)), 2)
            if not (self.gauntlet and pair[0])
        ]
        self._chosen = options.has(declared.PAIRINGS)
        if self._chosen:
            if self.gauntlet:
                raise InputError("Give gauntlet or pairings, not both.")
            chosen = options.read(declared.PAIRINGS, lambda it: _read_pairings(it, len(entrants)))
            self.pairings = [(first, second) for first, second in chosen]
        self._pairing[*np.transpose(self.pairings)] = np.arange(len(self.pairings))
        self.fixtures = np.argwhere(self._pairing[np.ix_(self.bot_of, self.bot_of)] >= 0)
        self.games_in_a_round = len(self.fixtures)
        self.games = self.contest.rounds * self.games_in_a_round
        self.planned_hands = self.contest.planned_hands * self.games_in_a_round
        self._last: tuple[Tally, object, LeagueTable] | None = None

    @property
    def title(self) -> str:
        kind = "Gauntlet" if self.gauntlet else "Pairings" if self._chosen else "Round robin"
        return f"{kind} of {self.contest}"

    @property
    def hands_per_game(self) -> int:
        return self.contest.typical_hands

    @property
    def first_short_game(self) -> int:
        return self.games - (len(self.fixtures) if self.cash else 1)

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        rounds, fixtures = np.divmod(np.arange(first, first + count), len(self.fixtures))
        played = self.contest.play(lineup, first, rounds, self.fixtures[fixtures, None])
        outcomes = np.zeros(count, [*_FIELDS, *[("plain", np.float64)] * self.cash])
        if self.cash:
            outcomes["plain"] = played.plain[:, 0, 0]
        outcomes["entries"], outcomes["raw"] = self.fixtures[fixtures], played.raw[:, 0, 0]
        outcomes["hands"], outcomes["weight"] = played.hands, played.weights
        lead = played.scores[:, 0, 0] - played.scores[:, 0, 1]
        outcomes["score"] = self.contest.even * played.weights + lead / 2
        return outcomes

    def tally(self, outcomes: Outcomes) -> Tally:
        count, which = len(self.pairings), self._pairing[*self.bot_of[outcomes["entries"]].T]
        weights, scores, raw = outcomes["weight"], outcomes["score"], outcomes["raw"]
        tally = summed("score", count, which, scores, weights)
        if self.cash:
            tally |= summed("raw", count, which, raw, weights)
            tally |= summed("plain", count, which, outcomes["plain"], weights)
            record = [raw > 0, raw == 0, raw < 0]
        else:
            draws = 2 * (scores - raw)
            record = [raw, draws, weights - raw - draws]
        records = np.transpose([np.bincount(which, games, count) for games in record])
        return tally | {"records": records.astype(np.int64)}

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        return [*super().notes(totals, predictions), *self.contest.notes()]

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        table = self._table(totals, predictions, watched)
        return [table.standing(bot) for bot in range(len(self.entrants))]

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        return [self._table(totals, predictions, watched).pairings(self.gauntlet)]

    def winnings(self, totals: Tally, standings: list[Standing]) -> Winnings:
        if not self.cash:
            return Winnings.of_records(standings)
        won, raws = np.zeros(len(standings)), samples(totals, "raw", range(len(self.pairings)))
        for pairing, raw in zip(self.pairings, raws, strict=True):
            won[list(pairing)] += raw.total, -raw.total
        return Winnings.of_cash(won)

    def why_unpredicted(self) -> str:
        return "" if self._chosen else super().why_unpredicted()

    def may_predict(self) -> bool:
        if self._chosen:  # such a run is a part of a ladder, which shows no predictions
            return False
        able = [self.contest.game.may_predict(entrant.bot) for entrant in self.entrants]
        return any(able[first] and able[second] for first, second in self.pairings)

    def predict(self) -> Predictions:
        attempts = Attempts()

        @functools.cache
        def exact(first: int, second: int) -> float | None:
            return self.contest.attempt(attempts, self.entrants[first], self.entrants[second])

        kinds = kinds_of(self.entrants)
        found = [exact(kinds[first], kinds[second]) for first, second in self.pairings]
        return {"pairings": found} | attempts.why_not

    def despite_faults(self, predictions: Predictions, faulty: set[int]) -> Predictions:
        known = zip(self.pairings, predictions["pairings"], strict=True)
        kept = [exact if faulty.isdisjoint(pair) else None for pair, exact in known]
        return {"pairings": kept} if any(it is not None for it in kept) else {}

    def _table(self, totals: Tally, predictions: Predictions, watched: bool) -> LeagueTable:
        """The last is kept, as each report asks for it twice. Totals are replaced, never edited."""
        predicted = predictions.get("pairings", [None] * len(self.pairings))
        if not (self._last and self._last[0] is totals and self._last[1] == (predicted, watched)):
            table = LeagueTable(
                self.entrants, self.contest, self.pairings, totals, predicted, watched
            )
            self._last = totals, (predicted, watched), table
        return self._last[2]


def _read_pairings(given: Any, bots: int) -> list[list[int]]:
    """In order, each once, and with its lower number first."""
    try:
        pairs = {tuple(sorted(map(operator.index, pair))) for pair in given}
    except TypeError:
        pairs = set()
    if not pairs or not pairs <= set(itertools.combinations(range(bots), 2)):
        raise InputError(
            f"pairings must list pairs of different bots, numbered 0 to {bots - 1}, "
            "as [[0, 1], [0, 2]]."
        )
    if idle := set(range(bots)).difference(*pairs):
        raise InputError(f"pairings: bot {min(idle)} meets nobody. Pair it, or leave it out.")
    return sorted(map(list, pairs))
