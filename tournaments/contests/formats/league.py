"""A round robin or a gauntlet, of freezeouts or of heads-up cash; or cash at drawn tables.

A game is one meeting of two entries, on cards of its own, so pairings are independent. A round
is one game of every fixture, and the rounds follow one another.
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from evaluator.arrays import Integers
from evaluator.errors import InputError
from evaluator.rules.hand import MAX_SEATS
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.naming import MAX_ENTRIES
from tournaments.contests.formats import Format, Outcomes, Predictions, from_columns
from tournaments.contests.formats.parts.league_table import MAX_LEAGUE, LeagueTable, read_pairings
from tournaments.contests.games.cash import CashGame
from tournaments.contests.games.contest import Contest, plays_cash
from tournaments.contests.games.drawing import draw_tables
from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Estimate, Pairing, Pairings
from tournaments.contests.results.standings import Standing
from tournaments.stats import Sample
from tournaments.stats.tally import Tally, samples, summed

Units = tuple[Integers, Any, Any]  # each one's sample, its total and its weight


class League(Format):
    entry_fields = ("entries",)

    @classmethod
    def variant(cls, options: Options) -> type[Format]:
        return DrawnLeague if options.has(declared.SEATS) else cls

    def read(self, options: Options) -> None:
        self.need_entries(2, MAX_LEAGUE)
        if (bots := len(self.entrants)) < 2:
            raise InputError("bots: a league needs two names. Entries of one name do not meet.")
        self.gauntlet = options.flag(declared.GAUNTLET)
        self.cash = plays_cash(options, declared.LEAGUE_CASH)
        self.contest: Contest
        if self.cash:
            self.contest = CashGame(options, (0, 1), declared.LEAGUE_HANDS, declared.GAMES)
        else:
            self.contest = Freezeouts(options, declared.LEAGUE_GAMES, duplicate=False)
        # Pairings are between bots, and fixtures between their entries.
        self._pairing = np.full((bots, bots), -1)
        self.chosen = read_pairings(options, bots)
        pairs = self.chosen or itertools.combinations(range(bots), 2)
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


class DrawnLeague(Format):
    """Each game draws its table, and the ranking is by the money won.

    An outcome has its table's `entries`, their totals, and what each has `taken` from each.
    """

    name, cash, entry_fields = "league", True, ("entries",)

    def read(self, options: Options) -> None:
        seats = options.count(declared.SEATS, low=2, high=MAX_SEATS)
        if not plays_cash(options, declared.LEAGUE_CASH.but(default=True)):
            raise InputError("seats: a league's freezeouts are heads-up. Give cash.")
        self.need_entries(seats, MAX_ENTRIES)
        self.gauntlet = options.flag(declared.GAUNTLET)
        # The entries that are drawn, and the seats that they fill.
        self._draw = drawn, filled = len(self.bot_of) - self.gauntlet, seats - self.gauntlet
        self.chosen = read_pairings(options, len(self.bot_of), seats)
        if self.chosen:
            self._draw = drawn, filled = len(self.chosen), 1
        lengths = declared.LEAGUE_HANDS, declared.GAMES
        self.contest = CashGame(options, range(seats), *lengths, rivals=len(self.bot_of) - 1)
        self.take_terms_of(self.contest)
        self.games_in_a_round = -(-drawn // filled)
        self.games = -(-self.contest.rounds * drawn // filled)
        short = -self.contest.deals % self.contest.game_hands * self.contest.rotations
        whole = self.games * self.length_per_game - (self.games - self.first_short_game) * short
        self.planned_hands = whole * bool(self.contest.planned_hands)
        # Those whose takings from each other are totalled. Too many would swamp every commit.
        bots = len(self.entrants)
        firsts = 1 if self.gauntlet else bots * (bots <= MAX_LEAGUE)
        self.pairs = np.argwhere(np.arange(firsts)[:, None] < np.arange(bots))

    @property
    def first_short_game(self) -> int:
        return -(-(self.contest.rounds - 1) * self._draw[0] // self._draw[1])

    def every_table(self, most: int) -> list[tuple[int, ...]]:
        """The bots of all that may be drawn, or of none if there are more than `most`."""
        if self.chosen or math.comb(*self._draw) > most:
            return []
        others = itertools.combinations(self.bot_of[self.gauntlet :].tolist(), self._draw[1])
        return [(0,) * self.gauntlet + it for it in others]

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        games, (drawn, filled) = np.arange(first, first + count), self._draw
        if self.chosen:
            tables = np.array(self.chosen)[games % drawn]
        else:
            tables = draw_tables(lineup.table.seed, drawn, filled, first, count) + self.gauntlet
            tables = np.pad(tables, ((0, 0), (int(self.gauntlet), 0)))
        taken = np.zeros((count, self.table_size, self.table_size))
        played = self.contest.score(lineup, first, games * filled // drawn, tables[:, None], taken)
        columns: dict[str, Any] = {"entries": tables.astype(np.uint16), "hands": played.hands}
        columns |= {key: getattr(played, key)[:, 0] for key in self.contest.measures}
        return from_columns(columns | {"weight": played.weights, "taken": taken.astype(np.float32)})

    def tally(self, outcomes: Outcomes) -> Tally:
        tally: Tally = {}
        for key, count, units in units_in(outcomes, self.bot_of, self.pairs, self.contest):
            tally |= summed(key, count, *units)
        return tally

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        bots, rows = range(len(self.entrants)), []
        found = {key: samples(totals, key, bots) for key in self.contest.measures}
        for bot, entrant in enumerate(self.entrants):
            own = {key: it[bot] for key, it in found.items()}
            wary = self.needs_sequence(own["scores"], watched)
            exact = predictions["bots"][bot] if predictions.get("bots") else None
            rows += [self.contest.standing(entrant, own, exact, wary, predictions.get("error", 0))]
        return rows

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        taken = dict(enumerate(samples(totals, "taken", range(len(self.pairs)))))
        found = takings(self.names, self.pairs, taken, self.contest, watched)
        return [found._replace(gauntlet=self.gauntlet)]


def units_in(
    outcomes: Any, bot_of: Integers, pairs: Integers, contest: CashGame
) -> Iterator[tuple[str, int, Units]]:
    """For each measure: its name, how many samples it has, and its units in the order of those.

    A unit is one game of a bot or of a pair, however many seats they had in it.
    """
    bots, count, games = bot_of[outcomes["entries"]], bot_of.max() + 1, len(outcomes["weight"])

    def units(which: Integers, game: Integers, totals: Any) -> Units:
        keys, unit, seats = np.unique(which * games + game, return_inverse=True, return_counts=True)
        return keys // games, np.bincount(unit, totals), seats * outcomes["weight"][keys % games]

    for key in contest.measures:
        game = np.arange(games).repeat(bots.shape[1])
        yield key, count, units(bots.ravel(), game, outcomes[key].ravel())
    if len(pairs):
        first, second = bots[:, :, None], bots[:, None, :]
        game, one, other = np.nonzero((first < second) & (first <= pairs[-1, 0]))
        which = np.searchsorted(pairs @ [count, 1], bots[game, one] * count + bots[game, other])
        yield "taken", len(pairs), units(which, game, outcomes["taken"][game, one, other])


def takings(
    names: list[str], pairs: Integers, taken: dict[int, Sample], contest: CashGame, watched: bool
) -> Pairings:
    """What each bot took from each that it has met, in bb/100 of the hands that they shared."""
    found, bounds = [], (contest.bounds[0], -contest.bounds[0])  # between two even stacks
    for at, it in (each for each in taken.items() if each[1].count):
        (first, second), rate = pairs[at], Estimate.of(it, bounds, watched)
        found += [Pairing(names[first], names[second], it.count, *rate, None, False)]
    return Pairings(False, found, seats=contest.table_size)
