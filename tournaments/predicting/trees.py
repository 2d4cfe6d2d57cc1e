"""The trees of heads-up push/fold hands, which have at most three turns: check, shove, call."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evaluator.arrays import Integers
from evaluator.rules.stakes import Stakes
from tournaments.predicting.lines import play_lines
from tournaments.predicting.refusals import NoPrediction

TURNS = 3
LINES = 1 << TURNS
AFTER_CHECK_AND_SHOVE = 5  # the only node with a third turn
MOST_STACKS = 20_000

# The strengths with which seat 0 wins, loses and ties a showdown.
ORDERINGS = np.array([[1, 0], [0, 1], [0, 0]])


@dataclass(frozen=True, eq=False)
class Trees:
    """A tree for each state. State 2i + b has `stacks[i]` in seat 0, and the button in seat b."""

    stacks: Integers
    total_chips: int
    stakes: Stakes
    seats: Integers  # [state, node]: whose turn it is
    facts: Integers  # [state, node, fact]: what they are told
    free: Integers  # [state, node]: 1 where declining is a check
    endings: Integers  # [state, line, showdown]: seat 0's stack after the hand

    @property
    def next_buttons(self) -> Integers:
        """For each state, in a shape that fits `endings`."""
        return np.asarray(1 - np.arange(len(self.seats)) % 2)[:, None, None]

    @property
    def targets(self) -> Integers:
        """The state after each of the `endings`, among all of a freezeout's."""
        return np.asarray(2 * (self.endings // self.stacks[1]) + self.next_buttons)

    def starts(self, stack: int) -> slice:
        """The two states in which seat 0 has this stack."""
        first = 2 * int(np.searchsorted(self.stacks, stack))
        return slice(first, first + 2)


def cash_trees(stack: int, stakes: Stakes) -> Trees:
    return trees_at(np.array([stack]), 2 * stack, stakes, payouts=())


def freezeout_trees(
    stacks: Sequence[int],
    stakes: Stakes,
    payouts: Sequence[float] = (1.0,),
    most_stacks: int = MOST_STACKS,
) -> Trees:
    """For every stack from nothing to all the chips, in the largest unit that play keeps to."""
    unit, total = math.gcd(*stacks, stakes.small_blind, stakes.big_blind, stakes.ante), sum(stacks)
    while True:
        refuse_too_many(total // unit, most_stacks)
        trees = trees_at(np.arange(0, total + 1, unit), total, stakes, payouts)
        if not (trees.endings % unit).any():
            return trees
        unit = int(np.gcd.reduce(trees.endings, axis=None))  # a split pot broke the unit


def refuse_too_many(stacks: int, most: int = MOST_STACKS) -> None:
    if stacks > most:
        raise NoPrediction(
            f"This freezeout has {stacks:,} possible stacks, and the limit is {most:,}. "
            "Try fewer chips, or a stack that the blinds divide."
        )


def trees_at(stacks: Integers, total: int, stakes: Stakes, payouts: Sequence[float]) -> Trees:
    both = np.repeat(np.column_stack([stacks, total - stacks]), 2, axis=0)
    lines = play_lines(both, np.arange(len(both)) % 2, stakes, ORDERINGS, TURNS, 2, payouts)
    return Trees(stacks, total, stakes, *lines[:3], lines.endings[..., 0])
