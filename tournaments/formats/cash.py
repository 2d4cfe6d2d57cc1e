"""One table, with the stacks reset every hand. Each game draws its own seats."""

from typing import Any

import numpy as np

from evaluator.jit import kernel
from harness.games import play_cash_hand
from harness.play import begin_game, clear_seats, draw_below, enter, sit
from harness.rules.posting import set_stakes
from harness.seats.lineup import Lineup
from harness.table import MAX_SEATS, Table
from tournaments.entrants.entrant import Entrant
from tournaments.formats._format import Format, Outcomes, Predictions
from tournaments.options import Options
from tournaments.results import BB_PER_100, Standing
from tournaments.stats import Sample
from tournaments.tally import Tally


@kernel
def _play(
    table: Table, players: Any, first: int, stack: int, seated: Any, hands: Any, won: Any
) -> None:
    seats = len(players)
    for place in range(len(hands)):
        begin_game(table, first + place)
        clear_seats(table, seats)
        for entry in range(seats):
            enter(table, players[entry], entry)
            seat = draw_below(table, entry + 1)
            seated[entry] = seated[seat]
            seated[seat] = entry
        for seat in range(seats):
            sit(table, seat, players[seated[seat]], stack)
        button = 0
        for _ in range(hands[place]):
            play_cash_hand(table, stack, button)
            button = button + 1 if button + 1 < seats else 0
            for seat in range(seats):
                won[place, seated[seat]] += table.stack[seat] - stack


class Cash(Format):
    length_option = "hands"

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, MAX_SEATS)
        self.hands = options.length("hands", 1_000_000)
        self.game_hands = options.count("game_hands", 1000, high=100_000)
        self.games = -(-self.hands // self.game_hands)
        self.stakes = options.stakes()
        self.stack = options.stack(200, self.stakes.unit, len(self.bot_of))

    @property
    def title(self) -> str:
        return f"Cash, {len(self.bot_of)} seats, {self.stack:,} chips each hand, {self.stakes}"

    @property
    def hands_per_game(self) -> int:
        return self.game_hands * len(self.bot_of) // 2

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        table, stakes, seats = lineup.table, self.stakes, len(self.bot_of)
        table.entrants, table.total_chips = seats, seats * self.stack
        table.big_blind_ante = stakes.big_blind_ante
        set_stakes(table, stakes.small_blind, stakes.big_blind, stakes.ante)
        starts = np.arange(first, first + count) * self.game_hands
        hands = np.minimum(self.hands - starts, self.game_hands)
        won = np.zeros((count, seats), np.int64)
        _play(table, lineup.players, first, self.stack, np.zeros(seats, np.int64), hands, won)
        outcomes = np.zeros(count, [("hands", np.uint32), ("won", np.int64, (seats,))])
        outcomes["hands"], outcomes["won"] = hands, won
        return outcomes

    def tally(self, outcomes: Outcomes) -> Tally:
        tally: Tally = {"chips": outcomes["won"].sum(axis=0, dtype=float)}
        for bot, entrant in enumerate(self.entrants):
            chips = outcomes["won"][:, self.bot_of == bot].sum(axis=1)
            hands = outcomes["hands"].astype(float) * entrant.entries
            tally[f"raw {bot}"] = Sample.of(chips * (100 / self.stakes.unit), hands)
        return tally

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        one_stack = 100 * self.stack / self.stakes.unit
        chips = totals.get("chips", np.zeros(len(self.bot_of)))
        return [
            Standing.measured(
                entrant,
                BB_PER_100,
                totals.get(f"raw {bot}", Sample()),
                (-one_stack, one_stack * (len(self.bot_of) - 1)),
                predicted=None,
                watched=watched,
                chips=int(chips[self.bot_of == bot].sum()),
            )
            for bot, entrant in enumerate(self.entrants)
        ]
