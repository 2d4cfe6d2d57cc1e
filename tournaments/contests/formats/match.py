"""Heads-up freezeouts. The first button alternates from game to game."""

from typing import Any

import numpy as np

from harness.seats.lineup import Lineup
from tournaments.contests.formats import Format, Outcomes, Predictions
from tournaments.contests.games.freezeouts import DRAW, Freezeouts
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import WinLoss
from tournaments.contests.results.standings import WIN_RATE, Standing
from tournaments.stats import Sample
from tournaments.stats.tally import Tally


class Match(Format):
    entry_fields = ("winner",)

    def read(self, options: Options) -> None:
        self.need_entries(2, 2)
        self.contest = Freezeouts(options, declared.GAMES, uneven=True)
        self.take_terms_of(self.contest)

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        pairs = np.broadcast_to(np.arange(2), (count, 1, 2))
        return self.contest.play(lineup, first, np.arange(first, first + count), pairs)[:, 0]

    def tally(self, outcomes: Outcomes) -> Tally:
        winners = outcomes["winner"]
        return {
            "wins": np.bincount(winners[winners != DRAW], minlength=2),
            "draws": np.array(np.count_nonzero(winners == DRAW)),
        }

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        wins_of, draws = totals.get("wins", np.zeros(2, int)), int(totals.get("draws", 0))
        rows = []
        for bot, entrant in enumerate(self.entrants):
            own = self.bot_of == bot
            wins, decided = int(wins_of[own].sum()), int(wins_of.sum())
            if own.all():  # both entries are this bot's, so each decided game scores one half
                sample = Sample.of_record(0, draws, decided)
            else:
                sample = Sample.of_record(wins, decided + draws - wins)
            chances = predictions.get("wins")
            exact = float(np.mean(chances, where=own)) if chances else None
            record = WinLoss(wins, decided * entrant.entries - wins, draws * entrant.entries)
            rows.append(
                Standing.measured(entrant, WIN_RATE, sample, (0, 1), exact, watched, record)
            )
        return rows

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        return [{"draws": int(totals.get("draws", 0))}]
