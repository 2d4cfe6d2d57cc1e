"""A round robin or a gauntlet, of freezeouts or of heads-up cash.

A game is one meeting of two entries, on cards of its own, so pairings are independent. A round
is one game of every fixture, and the rounds follow one another.
"""

import itertools
from typing import Any

import numpy as np

from evaluator.errors import InputError
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats._format import Format, Outcomes, Predictions, from_columns
from tournaments.contests.formats.parts.drawn_league import DrawnLeague
from tournaments.contests.formats.parts.league_table import MAX_LEAGUE, LeagueTable, read_pairings
from tournaments.contests.games.cash import CashGame
from tournaments.contests.games.choosing import plays_cash
from tournaments.contests.games.contest import Contest
from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import Standing
from tournaments.stats.moments import summed
from tournaments.stats.tally import Tally


class League(Format):
    entry_fields = ("entries",)

    @classmethod
    def variant(cls, options: Options) -> type[Format]:
        return DrawnLeague if options.has(declared.SEATS) else cls

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, MAX_LEAGUE)
        if len(entrants) < 2:
            raise InputError("bots: a league needs two names. Entries of one name do not meet.")
        self.gauntlet = options.flag(declared.GAUNTLET)
        self.cash = plays_cash(options, declared.LEAGUE_CASH)
        self.contest: Contest
        if self.cash:
            self.contest = CashGame(options, (0, 1), declared.LEAGUE_HANDS, declared.GAMES)
        else:
            self.contest = Freezeouts(options, declared.LEAGUE_GAMES, duplicate=False)
        # Pairings are between bots, and fixtures between their entries.
        self._pairing = np.full((len(entrants), len(entrants)), -1)
        self.chosen = read_pairings(options, len(entrants))
        pairs = self.chosen or itertools.combinations(range(len(entrants)), 2)
        self.pairings = [(one, other) for one, other in pairs if one == 0 or not self.gauntlet]
        self._pairing[*np.transpose(self.pairings)] = np.arange(len(self.pairings))
        self.fixtures = np.argwhere(self._pairing[np.ix_(self.bot_of, self.bot_of)] >= 0)
        self.games_in_a_round = len(self.fixtures)
        self.take_terms_of(self.contest)
        self._last: tuple[Tally, object, LeagueTable] | None = None

    @property
    def first_short_game(self) -> int:
        return self.games - (len(self.fixtures) if self.cash else 1)

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        """An outcome's totals are its first entry's, over `weight` freezeouts or hands."""
        rounds, fixtures = np.divmod(np.arange(first, first + count), len(self.fixtures))
        played = self.contest.score(lineup, first, rounds, self.fixtures[fixtures, None])
        lead = played.scores[:, 0, 0] - played.scores[:, 0, 1]
        columns: dict[str, Any] = {
            "entries": self.fixtures[fixtures].astype(np.uint8),
            "hands": played.hands.astype(np.uint32),
            "weight": played.weights.astype(np.uint32),
            "score": self.contest.even * played.weights + lead / 2,
            "raw": played.raw[:, 0, 0],
        }
        if self.contest.carries:
            columns["busts"] = played.busts[:, 0]
        return from_columns(columns | ({"plain": played.plain[:, 0, 0]} if self.cash else {}))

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
        if self.contest.carries:
            tally["busts"] = np.array([np.bincount(which, it, count) for it in outcomes["busts"].T])
        records = np.transpose([np.bincount(which, games, count) for games in record])
        return tally | {"records": records.astype(np.int64)}

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        table = self._table(totals, predictions, watched)
        return [table.standing(bot) for bot in range(len(self.entrants))]

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        return [self._table(totals, predictions, watched).pairings(self.gauntlet)]

    def _table(self, totals: Tally, predictions: Predictions, watched: bool) -> LeagueTable:
        """The last is kept, as each report asks for it twice. Totals are replaced, never edited."""
        predicted = predictions.get("pairings", [None] * len(self.pairings))
        if not (self._last and self._last[0] is totals and self._last[1] == (predicted, watched)):
            table = LeagueTable(
                self.entrants, self.contest, self.pairings, totals, predicted, watched
            )
            self._last = totals, (predicted, watched), table
        return self._last[2]
