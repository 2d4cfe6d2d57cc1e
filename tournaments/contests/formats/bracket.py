"""Heads-up knockouts. A game is a whole bracket, with a random draw of its own."""

from typing import Any

import numpy as np

from evaluator.jit.kernels import inline, kernel
from harness.engine.games import FreezeoutTerms, play_freezeout
from harness.engine.play import begin_game, draw_below, enter
from harness.engine.table import Table
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.naming import MAX_ENTRIES
from tournaments.contests.formats import Format, Outcomes, Predictions, from_columns
from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.games.knockouts import first_round
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Titles
from tournaments.contests.results.standings import WIN_RATE, Standing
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


class Bracket(Format):
    entry_fields = ("champion", "runner_up")

    def read(self, options: Options) -> None:
        self.need_entries(2, MAX_ENTRIES)
        self.contest = Freezeouts(options, declared.BRACKETS.given(len(self.bot_of)))
        self.take_terms_of(self.contest, len(self.bot_of) - 1)
        self.slots = np.array(first_round(len(self.bot_of)))

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        summaries = np.zeros(count, _SUMMARY)
        wins = np.zeros((count, len(self.entrants)), np.uint16)  # of matches, by bot
        standing, terms = np.zeros(len(self.bot_of), np.int64), self.contest.set_up(lineup)
        _play(lineup.table, lineup.players, first, self.slots, terms, standing, summaries, wins)
        return from_columns({it: summaries[it] for it in _SUMMARY.names or ()} | {"wins": wins})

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
