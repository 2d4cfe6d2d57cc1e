"""One table, with the stacks reset every hand. Each game draws its own seats."""

import numpy as np

from harness.seats.lineup import Lineup
from harness.table import MAX_SEATS
from tournaments.entrants.entrant import Entrant
from tournaments.formats._cash_game import CashGame
from tournaments.formats._format import Format, Outcomes, Predictions
from tournaments.options import Options
from tournaments.results import BB_PER_100, Standing
from tournaments.stats import Sample
from tournaments.tally import Tally


class Cash(Format):
    length_option = "hands"

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, MAX_SEATS)
        self.hands = options.length("hands", 1_000_000)
        self.game = CashGame(options, len(self.bot_of))
        self.stakes, self.stack = self.game.stakes, self.game.stack
        self.game_hands = self.game.game_hands
        self.deals = -(-self.hands // self.game.rotations)
        self.games = -(-self.deals // self.game_hands)

    @property
    def title(self) -> str:
        name = "Duplicate cash" if self.game.rotations > 1 else "Cash"
        return f"{name}, {self.game.seats} seats, {self.stack:,} chips each hand, {self.stakes}"

    @property
    def hands_per_game(self) -> int:
        return self.game_hands * self.game.rotations * self.game.seats // 2

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        seats = self.game.seats
        starts = np.arange(first, first + count) * self.game_hands
        deals = np.minimum(self.deals - starts, self.game_hands)
        won, adjusted = self.game.play(lineup, first, deals, [range(seats)])
        fields = [("hands", "u4", ()), ("won", "i8", (seats,)), ("adjusted", "f8", (seats,))]
        outcomes = np.zeros(count, fields if self.game.adjusts else fields[:2])
        outcomes["hands"], outcomes["won"] = deals * self.game.rotations, won[:, 0]
        if self.game.adjusts:
            outcomes["adjusted"] = adjusted[:, 0]
        return outcomes

    def tally(self, outcomes: Outcomes) -> Tally:
        tally: Tally = {"chips": outcomes["won"].sum(axis=0, dtype=float)}
        for bot, entrant in enumerate(self.entrants):
            chips = outcomes["won"][:, self.bot_of == bot].sum(axis=1)
            hands = outcomes["hands"].astype(float) * entrant.entries
            tally[f"raw {bot}"] = Sample.of(chips * (100 / self.stakes.unit), hands)
        return tally

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        chips = totals.get("chips", np.zeros(len(self.bot_of)))
        return [
            Standing.measured(
                entrant,
                BB_PER_100,
                totals.get(f"raw {bot}", Sample()),
                self.game.bounds,
                predicted=None,
                watched=watched,
                chips=int(chips[self.bot_of == bot].sum()),
            )
            for bot, entrant in enumerate(self.entrants)
        ]
