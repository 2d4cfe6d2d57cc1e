"""Heads-up knockouts. A game is a whole bracket, with a random draw of its own."""

import collections
import itertools
from typing import Any, NamedTuple

import numpy as np

from evaluator.jit.kernels import inline, kernel
from harness.engine.games import FreezeoutTerms, play_freezeout
from harness.engine.play import begin_game, draw_below, enter
from harness.engine.table import Table
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.naming import MAX_ENTRIES
from tournaments.contests.formats._format import Format, Outcomes, Predictions, Spread, Winnings
from tournaments.contests.formats.parts.draws import (
    SAMPLED_DRAWS,
    first_round,
    is_exact,
    title_chances,
)
from tournaments.contests.formats.parts.kinds import kinds_of
from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import WIN_RATE, Standing
from tournaments.predicting.refusals import Attempts
from tournaments.stats import Sample
from tournaments.stats.tally import Tally

# `champion` and `runner_up` are entries. `capped` counts the matches that met the cap on hands.
_SUMMARY = np.dtype(
    [("champion", np.uint16), ("runner_up", np.uint16), ("capped", np.uint16), ("hands", np.int64)]
)


@kernel
def _play(
    table: Table,
    players: Any,
    first: int,
    slots: Any,
    terms: FreezeoutTerms,
    standing: Any,
    summaries: Any,
    wins: Any,
) -> None:
    for place in range(len(summaries)):
        begin_game(table, first + place)
        for entry in range(len(players)):
            drawn = draw_below(table, entry + 1)
            standing[entry] = standing[drawn]
            standing[drawn] = entry
        summary, left, matches = summaries[place], len(players), 0
        while left > 1:
            opening, through, taken = matches == 0, 0, 0
            while taken < left:
                size = slots[through] if opening else 2
                winner, loser = standing[taken], standing[taken + size - 1]
                if size == 2:
                    enter(table, players[winner], 2 * matches)
                    enter(table, players[loser], 2 * matches + 1)
                    if _second_wins(table, players[winner], players[loser], terms, summary):
                        winner, loser = loser, winner
                    wins[place, players[winner].bot] += 1
                    summary.champion, summary.runner_up = winner, loser
                    matches += 1
                standing[through] = winner
                through, taken = through + 1, taken + size
            left = through


@inline
def _second_wins(
    table: Table, first: Any, second: Any, terms: FreezeoutTerms, summary: Any
) -> bool:
    """A match draws its own first button. At the cap the chips decide, then a coin."""
    button = draw_below(table, 2)
    summary.hands += play_freezeout(table, first, second, button, terms)
    summary.capped += table.hand.stack[0] > 0 and table.hand.stack[1] > 0
    lead: int = table.hand.stack[1] - table.hand.stack[0]
    return lead > 0 if lead else draw_below(table, 2) == 1


class Titles(NamedTuple):
    titles: int
    finals: int
    matches_won: int
    matches_lost: int


class Bracket(Format):
    entry_fields = ("champion", "runner_up")

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, MAX_ENTRIES)
        self.games = options.length(declared.BRACKETS.given(len(self.bot_of)))
        self.freezeouts = Freezeouts(options)
        self.stack, self.stakes = self.freezeouts.stack, self.freezeouts.stakes
        self._slots = np.array(first_round(len(self.bot_of)))

    @property
    def title(self) -> str:
        byes = int(np.count_nonzero(self._slots == 1))
        with_byes = f" ({byes:,} bye{'s' * (byes > 1)})" if byes else ""
        return f"Knockouts of {len(self.bot_of):,}{with_byes}, {self.freezeouts}"

    @property
    def hands_per_game(self) -> int:
        return self.freezeouts.typical_hands * (len(self.bot_of) - 1)

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        self.freezeouts.set_table(lineup)
        summaries = np.zeros(count, _SUMMARY)
        wins = np.zeros((count, len(self.entrants)), np.uint16)  # of matches, by bot
        standing, terms = np.zeros(len(self.bot_of), np.int64), self.freezeouts.terms
        _play(lineup.table, lineup.players, first, self._slots, terms, standing, summaries, wins)
        outcomes = np.zeros(count, [*_SUMMARY.descr, ("wins", np.uint16, wins.shape[1:])])
        outcomes[list(_SUMMARY.names or ())], outcomes["wins"] = summaries, wins
        return outcomes

    def tally(self, outcomes: Outcomes) -> Tally:
        bots = len(self.entrants)
        return {
            "titles": np.bincount(self.bot_of[outcomes["champion"]], minlength=bots),
            "lost finals": np.bincount(self.bot_of[outcomes["runner_up"]], minlength=bots),
            "wins": outcomes["wins"].sum(axis=0, dtype=np.int64),
            "capped": outcomes["capped"].sum(dtype=np.int64),
        }

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        nothing = np.zeros(len(self.entrants), int)
        titles, seconds, wins = (
            totals.get(key, nothing).tolist() for key in ("titles", "lost finals", "wins")
        )
        games, rows = sum(titles), []
        for bot, entrant in enumerate(self.entrants):
            # A bot takes the title or it does not, so measure that, then share it among entries.
            entries = entrant.entries
            each = predictions["titles"][bot] if "titles" in predictions else None
            exact = each * entries if each is not None and predictions["exact"] else None
            won, sample = titles[bot], Sample.of_record(titles[bot], games - titles[bot])
            part = Titles(won, won + seconds[bot], wins[bot], games * entries - won)
            row = Standing.measured(entrant, WIN_RATE, sample, (0, 1), exact, watched, part)
            row.value, row.low, row.high = (it / entries for it in (row.value, row.low, row.high))
            row.predicted = each
            rows.append(row)
        return rows

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        return [{"capped": int(totals.get("capped", 0))}]

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        notes, cap = super().notes(totals, predictions), self.freezeouts.max_hands
        if capped := int(totals.get("capped", 0)):
            notes.append(f"Decided by chips or a coin at the cap of {cap:,} hands: {capped:,}.")
        if not predictions.get("exact", True):
            notes.append(f"The predictions average over a sample of {SAMPLED_DRAWS:,} draws.")
        return notes

    def winnings(self, totals: Tally, standings: list[Standing]) -> Winnings:
        records = [row.part(Titles) for row in standings]
        return Winnings(
            "matches won less lost", [it.matches_won - it.matches_lost for it in records]
        )

    def spread(self, standings: list[Standing], games: int) -> Spread:
        bands, shares = [(1, 1), (2, 2), (3, len(self.bot_of))][: len(self.bot_of)], {}
        for row in standings:
            played = row.entries * games
            reached = [0, *row.part(Titles)[:2], played][: len(bands) + 1]
            shares[row.bot] = (np.diff(reached) / played).tolist()
        return Spread(bands, shares)

    def may_predict(self) -> bool:
        return self.freezeouts.may_predict(*(entrant.bot for entrant in self.entrants))

    def predict(self) -> Predictions:
        """One bot under several names is one kind, and an even match for itself."""
        kinds = kinds_of(self.entrants)
        counts = collections.Counter(kinds[bot] for bot in self.bot_of)
        bots, attempts = [self.entrants[kind] for kind in counts], Attempts()
        beats = np.full((len(bots), len(bots)), 0.5)
        for one, other in itertools.combinations(range(len(bots)), 2):
            if (wins := attempts.answer(self.freezeouts.predict, bots[one], bots[other])) is None:
                return attempts.why_not
            beats[one, other], beats[other, one] = wins, 1 - wins
        sizes = list(counts.values())
        chances = dict(zip(counts, title_chances(beats, sizes).tolist(), strict=True))
        return {"titles": [chances[kind] for kind in kinds], "exact": is_exact(sizes)}
