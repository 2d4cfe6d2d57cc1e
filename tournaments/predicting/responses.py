"""Against a known policy: the best way to play some trees, and what a bot's mistakes there lose."""

import collections
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASS_NAMES, CLASSES
from evaluator.solvers.pushfold.deals import DEALT
from tournaments.predicting.policies import SHOWDOWNS, Policy, blocks, distinct_rows, possible
from tournaments.predicting.trees import AFTER_CHECK_AND_SHOVE, LINES, Trees

# A smaller difference in a node's worth is rounding. Ties go to the shove, so that games end.
TIE = 1e-14
# A smaller cost each time, or a smaller chance of a decision, is within the solvers' rounding.
_NOTICED = 1e-7


def node_worths(
    trees: Trees, seat: int, other: Policy, worth: Floats
) -> Iterator[tuple[Integers, Floats]]:
    """(states, what each node is worth to `seat` as [node, state, class]), a block at a time.

    `worth` is that of each of the trees' endings, and `seat` chooses best from each node on. The
    figures are weighted by the chance of the class and of the other's play, so branches add up.
    """
    showdowns = SHOWDOWNS if seat else SHOWDOWNS.transpose(0, 2, 1)
    for states in blocks(np.arange(len(trees.seats))):
        examples, kind_of = distinct_rows(other.chart_at[states])
        nodes = np.zeros((2 * LINES, len(states), CLASSES))
        for line in range(LINES):
            if len(places := possible(trees, states, LINES + line)):
                met = (other.reach(states[examples], LINES + line) @ showdowns)[:, kind_of[places]]
                nodes[LINES + line, places] = np.einsum(
                    "rsc,sr->sc", met, worth[states[places], line]
                )
        for node in range(LINES - 1, 0, -1):
            declined, shoved = nodes[2 * node], nodes[2 * node + 1]
            own = trees.seats[states, node, None] == seat
            nodes[node] = np.where(own, np.maximum(declined, shoved), declined + shoved)
        yield states, nodes


def best_policy(trees: Trees, seat: int, other: Policy, worth: Floats) -> Policy:
    own = trees.seats == seat
    shoves = [
        (nodes[1::2] >= nodes[::2] - TIE).transpose(1, 0, 2)[own[states]]
        for states, nodes in node_worths(trees, seat, other, worth)
    ]
    packed = np.packbits(np.concatenate(shoves), axis=1)
    charts, chart_of = np.unique(packed, axis=0, return_inverse=True)
    chart_at = np.full(own.shape, -1)
    chart_at[own] = chart_of.ravel()
    return Policy(np.unpackbits(charts, axis=1, count=CLASSES).astype(float), chart_at)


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
    """One for each hand and decision of seat 0 that loses anything, the largest `total_cost` first.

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
