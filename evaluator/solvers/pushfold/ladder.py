"""Solves a push/fold freezeout on a ladder of stacks, interpolating between the rungs.

The game is symmetric, so one list of values serves both players: the win chance of whoever acts
first, by their stack. Next hand they act second, which is worth 1 less the other's value.
"""

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASSES
from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.one_hand import OneHand

_SETTLED = 1e-11
_MOST_ROUNDS = 60

# Millions of blinds deep, rounding keeps the steps from shrinking all the way to _SETTLED.
_ROUNDING = 1e-7


class Ladder:
    """`stacks` rise from 0 to all the chips."""

    def __init__(self, stacks: Integers, stakes: Stakes) -> None:
        self.stacks, self.stakes, self.total = stacks, stakes, int(stacks[-1])
        self._posts = stakes.posted(True), stakes.posted(False)

    def plays(self, stack: int, values: Floats, guess: Floats) -> Floats:
        """The equilibrium of one hand, in which the first to act has `stack`."""
        hand = self._hand(stack)
        others = self.total - stack - hand.endings
        return hand.equilibrium(1 - np.interp(others, self.stacks, values), guess)

    def solve(self) -> tuple[Floats, Floats]:
        """The value of every rung, and the plays at all but the two ends.

        This is Newton's method (Pollatschek and Avi-Itzhak's): solve each hand at the present
        values, then value those plays exactly. It can cycle, so a step that fails is halved.
        """
        values = self.stacks / self.total
        plays = np.zeros((len(self.stacks) - 2, 4, CLASSES))
        step, last_error = 1.0, np.inf
        for attempt in range(_MOST_ROUNDS):
            for rung, stack in enumerate(self.stacks[1:-1]):
                guess = plays[rung if attempt else max(rung - 1, 0)]
                plays[rung] = self.plays(stack, values, guess)
            change = self._values(plays) - values
            error = abs(change).max()
            if error < _SETTLED or last_error / 2 <= error < _ROUNDING:
                return values, plays
            step = min(1.0, 2 * step) if error < last_error else step / 2
            values, last_error = values + step * change, error
        raise InputError("The freezeout did not settle at this depth. Try fewer chips.")

    def _hand(self, stack: int) -> OneHand:
        return OneHand(min(stack, self.total - stack), *self._posts)

    def _values(self, plays: Floats) -> Floats:
        """Solves value + mean of the other's next value = 1 at every rung."""
        rungs = np.arange(len(self.stacks))
        equations = np.eye(len(rungs))
        for rung, stack in enumerate(self.stacks[1:-1], start=1):
            hand = self._hand(stack)
            chances = hand.chances(plays[rung - 1])
            places = np.interp(self.total - stack - hand.endings, self.stacks, rungs)
            below = np.minimum(places.astype(np.int64), len(rungs) - 2)
            np.add.at(equations[rung], below, chances * (below + 1 - places))
            np.add.at(equations[rung], below + 1, chances * (places - below))
        return np.asarray(np.linalg.solve(equations, np.minimum(rungs, 1.0)), dtype=np.float64)
