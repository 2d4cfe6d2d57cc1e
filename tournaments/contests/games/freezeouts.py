"""Heads-up freezeouts, scored by the share won."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Integers
from evaluator.jit.kernels import kernel
from harness.engine.games import FreezeoutTerms, play_freezeout
from harness.engine.play import begin_game, enter
from harness.engine.table import Table
from harness.seats.lineup import Lineup
from tournaments.contests.games.contest import Contest, Scores
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.reading import Options
from tournaments.contests.options.structures import read_structure
from tournaments.contests.results.parts import WinLoss
from tournaments.contests.results.standings import WIN_RATE
from tournaments.stats import Sample

DRAW = -1
OUTCOME = np.dtype([("winner", np.int8), ("hands", np.uint32)])  # the winner is seat 0 or 1


@kernel
def _play(
    table: Table,
    players: Any,
    first: int,
    pairs: Any,
    buttons: Any,
    terms: FreezeoutTerms,
    outcomes: Any,
) -> None:
    for place in range(len(pairs)):
        begin_game(table, first + place)
        for pair in range(pairs.shape[1]):
            one, other = players[pairs[place, pair, 0]], players[pairs[place, pair, 1]]
            table.hand.hand_number = 0
            enter(table, one, 0)
            enter(table, other, 1)
            outcome = outcomes[place, pair]
            outcome.hands = play_freezeout(table, one, other, buttons[place], terms)
            outcome.winner = (
                DRAW if table.hand.stack[0] and table.hand.stack[1] else table.hand.stack[0] == 0
            )


class Freezeouts(Contest):
    """With `uneven` it reads `stacks`, which go with the seats. `duplicate` is that option's
    default, in a format that has it."""

    metric, even, bounds, payouts = WIN_RATE, 0.5, (0.0, 1.0), (1.0,)

    def __init__(
        self, options: Options, games: Option, duplicate: bool | None = None, uneven: bool = False
    ) -> None:
        self.rounds = options.length(games)
        self.structure = read_structure(options)
        self.stakes, unit = self.structure.first, self.structure.first.unit
        self.stacks = options.stacks(unit, 2) if uneven else (options.stack(unit, 2),) * 2
        self.stack = max(self.stacks)
        self.max_hands = options.count(declared.MAX_HANDS, high=10**9)
        twice = duplicate is not None and options.flag(declared.DUPLICATE.but(default=duplicate))
        self.rotations = 2 if twice else 1
        self.typical_hands = min(self.max_hands, self.stack // unit + 1) * self.rotations

    def set_up(self, lineup: Lineup) -> FreezeoutTerms:
        table, blinds, (first, second) = lineup.table, self.structure, self.stacks
        table.hand.entrants = table.hand.players_left = 2
        table.hand.total_chips = first + second
        table.hand.big_blind_ante = blinds.big_blind_ante
        lineup.set_payouts(self.payouts)
        return first, second, blinds.levels, blinds.start, blinds.level_hands, self.max_hands

    def play(
        self, lineup: Lineup, first: int, rounds: Integers, pairs: Integers
    ) -> NDArray[np.void]:
        """An OUTCOME for each of `pairs[game, pair]`. The first button alternates by round."""
        outcomes = np.zeros(pairs.shape[:2], OUTCOME)
        pairs = np.array(pairs, np.int64, order="C")
        _play(lineup.table, lineup.players, first, pairs, rounds & 1, self.set_up(lineup), outcomes)
        return outcomes

    def score(self, lineup: Lineup, first: int, rounds: Integers, groups: Integers) -> Scores:
        count, size, rotations = len(groups), groups.shape[1], self.rotations
        pairs = np.concatenate([groups, groups[..., ::-1]][:rotations], axis=1)
        outcomes = self.play(lineup, first, rounds, pairs)
        winners = outcomes["winner"].reshape(count, rotations, size, 1)
        seats = np.array([[[0, 1]], [[1, 0]]])[:rotations]
        wins = (winners == seats).sum(axis=1, dtype=float)
        draws = rotations - wins.sum(axis=2, keepdims=True)
        hands = outcomes["hands"].sum(axis=1, dtype=np.int64)
        return Scores(hands, np.full(count, rotations), wins, wins + draws / 2, wins)

    def unadjusted(self, scores: Sample, raw: Sample, plain: Sample, watched: bool) -> WinLoss:
        wins, draws = round(raw.total), round(2 * (scores.total - raw.total))
        return WinLoss(wins, round(raw.weight) - wins - draws, draws)
