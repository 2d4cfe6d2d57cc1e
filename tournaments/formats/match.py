"""Heads-up freezeouts. The first button alternates from game to game."""

from typing import Any

import numpy as np

from evaluator.jit import kernel
from harness.games import play_freezeout
from harness.play import begin_game, enter
from harness.seats.lineup import Lineup
from harness.table import Table
from tournaments.entrants.entrant import Entrant
from tournaments.formats._format import Format, Outcomes, Predictions
from tournaments.options import Options
from tournaments.results import WIN_RATE, Standing
from tournaments.stats import Sample
from tournaments.tally import Tally

MAX_HANDS = 100_000
DRAW = -1
OUTCOME = np.dtype([("winner", np.int8), ("hands", np.uint32)])  # the winner is entry 0 or 1


@kernel
def _play(
    table: Table,
    players: Any,
    first: int,
    stack: int,
    levels: Any,
    level_hands: int,
    max_hands: int,
    outcomes: Any,
) -> None:
    for place in range(len(outcomes)):
        game = first + place
        begin_game(table, game)
        for entry in range(2):
            enter(table, players[entry], entry)
        outcomes[place].hands = play_freezeout(
            table, players[0], players[1], stack, game & 1, levels, level_hands, max_hands
        )
        outcomes[place].winner = DRAW if table.stack[0] and table.stack[1] else table.stack[0] == 0


class Match(Format):
    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, 2)
        self.games = options.length("games", 10_000)
        self.stakes = options.stakes()
        self.stack = options.stack(200, self.stakes.unit, 2)
        self.max_hands = options.count("max_hands", MAX_HANDS, high=10**9)

    @property
    def title(self) -> str:
        return f"Heads-up freezeouts, {self.stack:,} chips each, {self.stakes}"

    @property
    def hands_per_game(self) -> int:
        return min(self.max_hands, self.stack // self.stakes.unit + 1)

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        table, stakes = lineup.table, self.stakes
        table.entrants = table.players_left = 2
        table.total_chips = 2 * self.stack
        table.big_blind_ante = stakes.big_blind_ante
        lineup.set_payouts([1.0])
        levels = np.array([[stakes.small_blind, stakes.big_blind, stakes.ante]])
        outcomes = np.zeros(count, OUTCOME)
        cap = self.max_hands
        _play(table, lineup.players, first, self.stack, levels, cap, cap, outcomes)
        return outcomes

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
            rows.append(
                Standing.measured(
                    entrant,
                    WIN_RATE,
                    sample,
                    (0, 1),
                    predicted=float(np.mean(chances, where=own)) if chances else None,
                    watched=watched,
                    wins=wins,
                    losses=decided * entrant.entries - wins,
                    draws=draws * entrant.entries,
                )
            )
        return rows

    def details(self, totals: Tally, predictions: Predictions, watched: bool) -> dict[str, Any]:
        return {"draws": int(totals.get("draws", 0))}

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        draws = int(totals.get("draws", 0))
        return [f"Draws, at the cap of {self.max_hands:,} hands: {draws:,}."] if draws else []

    def may_predict(self) -> bool:
        names = sorted(entrant.bot_name.source.lower() for entrant in self.entrants)
        return names == ["alice", "bob"] and not self.stakes.big_blind_ante

    def predict(self) -> Predictions:
        from evaluator.solvers import solve_shover

        stakes = self.stakes
        alice = solve_shover(self.stack, stakes.small_blind, stakes.big_blind, stakes.ante)
        chances = [alice.caller_wins, alice.shover_wins]
        return {"wins": chances if self.entrants[0].bot_name.source == "alice" else chances[::-1]}
