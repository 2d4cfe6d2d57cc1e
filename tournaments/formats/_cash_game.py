"""A game of cash hands at one table, for every format that plays them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluator.jit import kernel
from harness.games import play_cash_hand
from harness.native.records import new_record
from harness.play import begin_game
from harness.rules.posting import set_stakes
from harness.seats.lineup import Lineup
from harness.table import Table
from tournaments.formats._cash_seats import Seats, draw_seats, take_seats
from tournaments.options import Options

METHODS = ("all-ins", "cards", "full")  # each does what the one before it does, and more


@kernel
def _play(
    table: Table, players: Any, seats: Seats, first: int, hands: Any, seatings: Any, won: Any
) -> None:
    count, stack = seats.size, seats.stack
    for game in range(len(hands)):
        begin_game(table, first + game)
        draw_seats(table, seats)
        for group in range(len(seatings)):
            for rotation in range(seats.rotations):
                take_seats(table, players, seats, seatings[group], rotation)
                button = 0
                for _ in range(hands[game]):
                    play_cash_hand(table, stack, button)
                    button = button + 1 if button + 1 < count else 0
                    for seat in range(count):
                        won[game, group, seats.place[seat]] += table.stack[seat] - stack


class CashGame:
    """Reads `game_hands`, the stakes, `stack`, `duplicate`, `raw` and `adjust`.

    A game has up to `game_hands` deals, and each is played `rotations` times: once, or in
    duplicate once from every seat. `adjusts` is false under `raw`.
    """

    def __init__(self, options: Options, seats: int) -> None:
        self.seats = seats
        self.game_hands = options.count("game_hands", 1000, high=100_000)
        self.stakes = options.stakes()
        self.stack = options.stack(200, self.stakes.unit, seats)
        self.rotations = seats if options.flag("duplicate") else 1
        self.adjusts = not options.flag("raw")
        method = options.choice("adjust", "full", METHODS)
        self.method = method if self.adjusts else "raw"

    @property
    def bounds(self) -> tuple[float, float]:
        """What one seat can lose and win in one hand, in bb/100."""
        one_stack = 100 * self.stack / self.stakes.unit
        return -one_stack, one_stack * (self.seats - 1)

    def play(
        self, lineup: Lineup, first: int, hands: ArrayLike, seatings: ArrayLike
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Play the games numbered from `first`, and return (raw, adjusted) chips.

        `hands` has each game's number of deals. `seatings` is [groups, seats], of indices into
        `lineup.players`, none twice in a group. In a game every group gets fresh instances and,
        place for place, the same seats, cards and seeds.

        Both results are [games, groups, seats], in the order of `seatings`, and are sums over the
        rotations: each covers `hands * rotations` hands. Under `raw` the two are equal.
        """
        hands = np.array(hands, np.int64)
        seatings = np.array(seatings, np.int64, order="C").reshape(-1, self.seats)
        if seatings.size and not 0 <= seatings.min() <= seatings.max() < len(lineup.players):
            raise ValueError("seatings must be indices into the lineup's players")
        table, stakes = lineup.table, self.stakes
        table.entrants, table.total_chips = self.seats, self.seats * self.stack
        table.big_blind_ante = stakes.big_blind_ante
        set_stakes(table, stakes.small_blind, stakes.big_blind, stakes.ante)
        seats = new_record(Seats)
        seats.size, seats.stack, seats.rotations = self.seats, self.stack, self.rotations
        won = np.zeros((len(hands), *seatings.shape), np.int64)
        _play(table, lineup.players, seats, first, hands, seatings, won)
        return won, won.astype(np.float64)
