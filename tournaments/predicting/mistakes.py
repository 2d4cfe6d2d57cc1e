"""The decisions with which a bot in seat 0 loses most, and their names in plain words."""

import collections
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASS_NAMES, CLASSES
from evaluator.solvers.pushfold.deals import DEALT
from tournaments.predicting.policies import Policy
from tournaments.predicting.responses import node_worths
from tournaments.predicting.trees import AFTER_CHECK_AND_SHOVE, LINES, Trees

# A smaller cost each time, or a smaller chance of a decision, is within the solvers' rounding.
_NOTICED = 1e-7


class Choice(NamedTuple):
    verb: str  # folds, checks, calls with or shoves
    where: str


@dataclass(frozen=True)
class Mistake:
    """Costs are in win chance for a freezeout, and in big blinds for cash."""

    action: str
    hand: str
    where: str
    depth: int  # the effective stack, in big blinds or antes, at which most is lost to it
    cost: float  # each time that it is made at that depth
    total_cost: float  # at all depths, times how often it is made in a freezeout or a cash hand


def decision(trees: Trees, state: int, node: int, shoves: bool) -> Choice:
    on_button = trees.seats[state, node] == state % 2
    off_button = "in the big blind" if trees.stakes.big_blind else "off the button"
    where = "on the button" if on_button else off_button
    if node == AFTER_CHECK_AND_SHOVE:
        where = "after checking"
    if not shoves:
        return Choice("checks" if trees.free[state, node] else "folds", where)
    faces_shove = node > 1 and node % 2
    return Choice("calls with" if faces_shove else "shoves", where)


def find_mistakes(
    trees: Trees, bot: Policy, other: Policy, worth: Floats, visits: Floats
) -> list[Mistake]:
    """One for each hand and decision that loses anything, the largest `total_cost` first.

    `worth` is what each ending is worth to the bot, and `visits` how often each state comes up.
    """
    effective = np.repeat(np.minimum(trees.stacks, trees.total_chips - trees.stacks), 2)
    depths, depth_of = np.unique(np.ceil(effective / trees.stakes.unit), return_inverse=True)
    # For each decision, [0] how often it is a mistake and [1] what is lost, by depth and class.
    sums: dict[Choice, Floats] = collections.defaultdict(
        lambda: np.zeros((2, len(depths), CLASSES))
    )
    for states, nodes in node_worths(trees, 0, other, worth):
        for child in range(2, 2 * LINES):
            node, shoves = divmod(child, 2)
            own = np.flatnonzero(trees.seats[states, node] == 0)
            met = other.reach(states[own], node) @ DEALT
            regret = nodes[node, own] - nodes[child, own]
            made = bot.reach(states[own], child)
            made *= (regret > _NOTICED * met) & (made * met > _NOTICED**2)
            made *= visits[states[own], None]
            for place in np.flatnonzero(made.any(axis=1)):
                state = states[own[place]]
                cell = sums[decision(trees, state, node, bool(shoves))][:, depth_of[state]]
                cell += made[place] * met[place], made[place] * regret[place]
    mistakes = []
    for (verb, where), (times, lost) in sums.items():
        for hand in np.flatnonzero(lost.sum(axis=0) > 0):
            worst = lost[:, hand].argmax()
            costs = float(lost[worst, hand] / times[worst, hand]), float(lost[:, hand].sum())
            mistakes.append(Mistake(verb, CLASS_NAMES[hand], where, int(depths[worst]), *costs))
    return sorted(mistakes, key=lambda mistake: -mistake.total_cost)
