"""A grid over all the ways to share the chips among three, and states placed between its points."""

import math
from collections.abc import Sequence

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.three_handed.showdowns import SEATINGS
from tournaments.predicting.three_handed.moves import States

# Up to this many chips in all, the grid has a point for every chip. Past that it has fewer steps.
_EXACT_FOR_THREE, _STEPS_FOR_THREE = 90, 60
_EXACT_FOR_TWO, _STEPS_FOR_TWO = 6000, 1200


def _step_count(total: int, unit: int, exact: int, most: int) -> int:
    """If it can be done, the multiples of `unit`, which come up most, lie on points."""
    units = total // unit
    return total if total <= exact else units * (most // units) or most


class StackGrid:
    """Points are numbered: those with three players, those with two, and then the six finishes.

    A player with no step of the chips has one chip, so the number of players is never in doubt.
    """

    def __init__(self, stacks: Sequence[int], stakes: Stakes) -> None:
        self._total = total = sum(stacks)
        unit = math.gcd(*stacks, stakes.small_blind, stakes.big_blind, stakes.ante)
        self._for_three = _step_count(total, unit, _EXACT_FOR_THREE, _STEPS_FOR_THREE)
        self._for_two = _step_count(total, unit, _EXACT_FOR_TWO, _STEPS_FOR_TWO)
        self.is_exact_heads_up = self._for_two == total
        self._first_heads_up = len(SEATINGS) * (self._for_three + 1) ** 2
        self.first_finish = self._first_heads_up + len(SEATINGS) * (self._for_two + 1)
        self.size = self.first_finish + len(SEATINGS)

    def points(self) -> tuple[Integers, States]:
        """The numbers and states of the points at which a hand is to be played."""
        most = self._for_three
        three = [(a, b, most - a - b) for a in range(most + 1) for b in range(most + 1 - a)]
        two = [(a, self._for_two - a, 0) for a in range(self._for_two + 1)]
        steps = np.repeat(three + two, len(SEATINGS), axis=0)
        players = np.repeat([3] * len(three) + [2] * len(two), len(SEATINGS))
        bots = np.tile(SEATINGS, (len(three + two), 1))
        chips = steps * self._total // self._steps(players)
        stacks = np.maximum(chips, np.arange(3) < players[:, None])
        stacks[np.arange(len(stacks)), stacks.argmax(axis=1)] += self._total - stacks.sum(axis=1)
        return self._numbers(steps, bots, players), States(stacks, bots)

    def corners(self, states: States) -> tuple[Integers, Floats]:
        """Three points around each state, and the weights that give its stacks: [state, corner]."""
        players, numbers = states.players, []
        below, parts = np.divmod(states.stacks * self._steps(players), self._total)
        missing, one_each = parts.sum(axis=1, keepdims=True) // self._total, np.eye(3, dtype=int)
        shares = parts / self._total
        weights = np.select([missing == 0, missing == 1], [one_each[0], shares], 1 - shares)
        for corner, seat in enumerate(one_each):
            added = np.where(missing == 1, seat, 1 - seat) * (missing > 0)
            steps = below + added * (weights[:, [corner]] > 0)
            numbers.append(self._numbers(steps, states.bots, players))
        return np.column_stack(numbers), weights

    def holds(self, states: States) -> bool:
        """Whether every one of these states is a point."""
        return not (states.stacks * self._steps(states.players) % self._total).any()

    def _steps(self, players: Integers) -> Integers:
        return np.where(players == 3, self._for_three, self._for_two)[:, None]

    def _numbers(self, steps: Integers, bots: Integers, players: Integers) -> Integers:
        """By each bot's own steps, so that passing the blinds is one stride wherever it is done."""
        held = np.take_along_axis(steps, bots.argsort(axis=1), axis=1)
        seating = 2 * bots[:, 0] + (bots[:, 1] > bots[:, 2])
        three = held[:, 0] * (self._for_three + 1) + held[:, 1]
        two = np.where(bots[:, 2] == 0, held[:, 1], held[:, 0])
        numbers = [len(SEATINGS) * three, self._first_heads_up + len(SEATINGS) * two]
        firsts = np.select([players == 3, players == 2], numbers, self.first_finish)
        return np.asarray(firsts + seating)
