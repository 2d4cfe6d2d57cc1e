"""The game that an environment plays: cash, with the stacks reset every hand."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from evaluator.errors import InputError
from evaluator.rules.hand import MAX_ACTIONS, MAX_SEATS
from evaluator.rules.stakes import Stakes
from harness.bot.decision import checked_sizes
from harness.bot.observation import BET_SIZES, CHIP_UNIT, OBSERVATION_FIELDS, OBSERVATION_SIZE
from tournaments.contests.options.declared import Option
from tournaments.contests.options.reading import Options

PLAYERS = Option("players", "N", "How many seats there are.", 2)
_BET_SIZES = Option("bet_sizes", "SHARES", "The bets, as shares of the pot.", BET_SIZES)
_CHIP_FIELDS = "pot", "to_call", "min_raise_to", "max_raise_to", "stacks", "bets", "put_in"


@dataclass(frozen=True, eq=False)
class LearningGame:
    players: int
    stack: int
    stakes: Stakes
    bet_sizes: Any  # an array, for kernels

    @classmethod
    def read(cls, options: Options, players: Option = PLAYERS) -> Self:
        count, stakes = options.count(players, low=2, high=MAX_SEATS), options.stakes()
        stack = options.stack(stakes.unit, count)
        if stack <= stakes.big_blind + stakes.ante:
            raise InputError(
                "stack must be more than the big blind and the ante, to leave a choice."
            )
        return cls(count, stack, stakes, options.read(_BET_SIZES, _read_sizes))

    @property
    def actions(self) -> int:
        return len(self.bet_sizes) + 3

    def observation_space(self) -> spaces.Box:
        high = np.ones(OBSERVATION_SIZE, np.float32)
        most_chips = 1 + self.players * self.stack / self.stakes.unit / CHIP_UNIT
        for name in _CHIP_FIELDS:
            high[OBSERVATION_FIELDS[name]] = most_chips
        high[OBSERVATION_FIELDS["raises"]] = high[OBSERVATION_FIELDS["calls"]] = MAX_ACTIONS
        return spaces.Box(np.zeros_like(high), high)


def _read_sizes(given: Any) -> Any:
    try:
        sizes = np.array(given, np.float64, ndmin=1)
        checked_sizes(sizes.tolist())
    except (TypeError, ValueError):
        raise InputError(
            f"bet_sizes must be rising shares of the pot, as (0.5, 1, 2), not {given!r}."
        ) from None
    return sizes
