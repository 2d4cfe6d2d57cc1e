"""A game of cash hands at one table, for every format that plays them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluator.jit import kernel
from evaluator.reading import parse_count
from harness import Bot
from harness.games import play_cash_hand
from harness.masks import each
from harness.native.records import new_record
from harness.play import begin_game
from harness.rotations import Seats, draw_seats, take_seats
from harness.rules.posting import set_stakes
from harness.seats.lineup import Lineup
from harness.table import Table
from tournaments.options import Options
from tournaments.predicting import cash_prediction, is_predictable
from tournaments.stats import Sample

METHODS = ("all-ins", "cards", "full")  # each does what the one before it does, and more
_GAMES_FOR_A_SAVING = 10  # a ratio of variances says little before


@kernel
def _play(
    table: Table, players: Any, seats: Seats, first: int, hands: Any, seatings: Any, won: Any
) -> None:
    count, stack = seats.count, seats.stack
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
                    for seat in each(table.dealt):
                        seats.won[seat] += table.stack[seat] - stack
                for seat in range(count):
                    won[game, group, rotation, seats.place[seat]] = seats.won[seat]


def _parse_runouts(value: Any) -> int | str:
    if str(value).strip().lower() == "all":
        return "all"
    return parse_count(value, "runouts (a number, or all)", low=1, high=100_000)


class CashGame:
    """Reads `game_hands`, the stakes, `stack`, `duplicate`, `raw`, `adjust` and `runouts`.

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
        runouts = options.read("runouts", 32, _parse_runouts)
        self.runouts = None if runouts == "all" else int(runouts)

    @property
    def bounds(self) -> tuple[float, float]:
        """What one seat can lose and win in one hand, in bb/100."""
        one_stack = 100 * self.stack / self.stakes.unit
        return -one_stack, one_stack * (self.seats - 1)

    def may_predict(self, *bots: Bot) -> bool:
        return self.seats == 2 and all(map(is_predictable, bots))

    def predict(self, first: Bot, second: Bot) -> float:
        """The first's bb/100, where `may_predict`. It can still raise NoPrediction."""
        exact = cash_prediction(first, second, self.stack, self.stakes)
        return round(exact, 10) + 0.0  # so that level play is not -0.00

    def saving(self, scores: Sequence[Sample], plain: Sequence[Sample]) -> float:
        """How many hands of plain raw play one hand is worth to these bots together.

        `plain` is the raw result of each game's first rotation. It is NaN while unknown, and
        infinite where every game scores the same.
        """
        if min(each.count for each in scores) < _GAMES_FOR_A_SAVING:
            return math.nan
        before = sum(each.variance for each in plain) / self.rotations
        left = sum(each.variance for each in scores)
        if not before:
            return math.nan
        return before / left if left > 1e-15 * before else math.inf

    def play(
        self, lineup: Lineup, first: int, hands: ArrayLike, seatings: ArrayLike
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Play the games numbered from `first`, and return (raw, adjusted) chips.

        `hands` has each game's number of deals. `seatings` is [groups, seats], of indices into
        `lineup.players`, none twice in a group. In a game every group gets fresh instances and,
        place for place, the same seats, cards and seeds.

        The raw chips are [games, groups, rotations, seats], in the order of `seatings`. The
        adjusted are [games, groups, seats], summed over the rotations; under `raw`, of the raw.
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
        seats.count, seats.stack, seats.rotations = self.seats, self.stack, self.rotations
        won = np.zeros((len(hands), len(seatings), self.rotations, self.seats), np.int64)
        if self.adjusts:
            from tournaments.luck.games import play_adjusted  # a raw run does without it

            cards, mixes = self.method != "all-ins", self.method == "full"
            return won, play_adjusted(
                lineup, seats, first, hands, seatings, won, cards, mixes, self.runouts
            )
        _play(table, lineup.players, seats, first, hands, seatings, won)
        return won, won.sum(axis=2).astype(np.float64)


def if_finite(number: float) -> float | None:
    """JSON has no NaN or infinity."""
    return number if math.isfinite(number) else None
