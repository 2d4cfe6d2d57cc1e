"""Heads-up freezeouts. The first button alternates from game to game."""

from typing import Any

import numpy as np

from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats._format import Format, Outcomes, Predictions, Winnings
from tournaments.contests.games.freezeouts import DRAW, Freezeouts
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import WinLoss
from tournaments.contests.results.standings import WIN_RATE, Standing
from tournaments.predicting.refusals import Attempts
from tournaments.stats import Sample
from tournaments.stats.tally import Tally


class Match(Format):
    entry_fields = ("winner",)

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, 2)
        self.games = options.length(declared.GAMES)
        self.freezeouts = Freezeouts(options, uneven=True)
        self.stack, self.stakes = self.freezeouts.stack, self.freezeouts.stakes

    @property
    def title(self) -> str:
        return f"Heads-up freezeouts, {self.freezeouts}"

    @property
    def hands_per_game(self) -> int:
        return self.freezeouts.typical_hands

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        pairs = np.broadcast_to(np.arange(2), (count, 1, 2))
        return self.freezeouts.play(lineup, first, pairs, np.arange(first, first + count) & 1)[:, 0]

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

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        draws, cap = int(totals.get("draws", 0)), self.freezeouts.max_hands
        notes = [f"Draws, at the cap of {cap:,} hands: {draws:,}."] if draws else []
        return notes + super().notes(totals, predictions)

    def winnings(self, totals: Tally, standings: list[Standing]) -> Winnings:
        return Winnings.of_records(standings)

    def may_predict(self) -> bool:
        return self.freezeouts.may_predict(*(entrant.bot for entrant in self.entrants))

    def predict(self) -> Predictions:
        attempts = Attempts()
        wins = attempts.answer(self.freezeouts.predict, *(self.entrants[it] for it in self.bot_of))
        return attempts.why_not if wins is None else {"wins": [wins, 1 - wins]}
