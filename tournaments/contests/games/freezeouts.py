"""Heads-up freezeouts, as every format that is made of them plays and predicts them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.jit.kernels import kernel
from harness import Bot
from harness.engine.games import FreezeoutTerms, play_freezeout
from harness.engine.play import begin_game, enter
from harness.engine.table import Table
from harness.seats.lineup import Lineup
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options, stacks_text
from tournaments.contests.options.structures import read_structure
from tournaments.predicting.predictions import RUN_PATIENCE, freezeout_prediction
from tournaments.predicting.refusals import is_predictable
from tournaments.predicting.setups import Setup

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


class Freezeouts:
    """Reads the stack, the blinds or their structure, and the cap on hands.

    With `uneven` it reads `stacks` too, which go with the seats.
    """

    def __init__(self, options: Options, uneven: bool = False) -> None:
        self.structure = read_structure(options)
        self.stakes = self.structure.first
        unit = self.stakes.unit
        self.stacks = options.stacks(unit, 2) if uneven else (options.stack(unit, 2),) * 2
        self.stack = max(self.stacks)
        self.max_hands = options.count(declared.MAX_HANDS, high=10**9)

    def __str__(self) -> str:
        return f"{stacks_text(self.stacks, ' each')}, {self.structure}"

    @property
    def typical_hands(self) -> int:
        return min(self.max_hands, self.stack // self.stakes.unit + 1)

    @property
    def terms(self) -> FreezeoutTerms:
        (first, second), blinds = self.stacks, self.structure
        return first, second, blinds.levels, blinds.start, blinds.level_hands, self.max_hands

    def set_table(self, lineup: Lineup) -> None:
        table = lineup.table
        table.hand.entrants = table.hand.players_left = 2
        table.hand.total_chips = sum(self.stacks)
        table.hand.big_blind_ante = self.structure.big_blind_ante
        lineup.set_payouts([1.0])

    def play(
        self, lineup: Lineup, first: int, pairs: NDArray[np.int64], buttons: NDArray[np.int64]
    ) -> NDArray[np.void]:
        """An OUTCOME for each of `pairs[game, pair]`, which are entries in the order of the seats.

        The pairs of one game get the same cards, first button and seeds, and fresh instances.
        """
        self.set_table(lineup)
        outcomes = np.zeros(pairs.shape[:2], OUTCOME)
        pairs = np.array(pairs, np.int64, order="C")
        _play(lineup.table, lineup.players, first, pairs, buttons, self.terms, outcomes)
        return outcomes

    def may_predict(self, *bots: Bot) -> bool:
        return all(map(is_predictable, bots))

    def predict(self, first: Bot, second: Bot) -> float:
        """The first's chance of winning, where `may_predict`. It can still raise NoPrediction."""
        setup = Setup(self.stacks, self.structure, self.max_hands)
        return freezeout_prediction(first, second, setup, RUN_PATIENCE).first_wins
