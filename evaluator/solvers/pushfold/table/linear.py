"""The equilibrium of a hand in which each seat's gains are linear in the others' chances.

That is exact heads-up, and holds for three players near a given strategy. The method is predictive
CFR+ (Farina, Kroer and Sandholm, 2021), with the seats taking turns.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Floats
from evaluator.cards import CLASSES
from evaluator.jit.kernels import inline, kernel
from evaluator.solvers.pushfold.table.training import matched
from evaluator.solvers.pushfold.table.tree import MOVE_IN, NO_NODE, PASS, HandTree, overall_chances

# A mean chance this near to 0 or 1 is left over from the first rounds.
_DUST = 1e-4


class _Search(NamedTuple):
    """All are [node, class], after an action for `regrets` and `played`."""

    strategy: Floats
    overall: Floats  # the overall chances that `gains` allows for
    gains: Floats
    advantages: Floats  # of moving in, over passing and then following the strategy
    regrets: Floats
    played: Floats


def solve_linear(
    tree: HandTree, start: Floats, gains: Floats, slopes: NDArray[np.float32], rounds: int
) -> Floats:
    """A strategy, given the `gains` against `start` as [node, class].

    `slopes[node, class]` is how all the gains move with that class's overall chance at that node.
    """
    regrets, played = np.zeros((2, 2, *start.shape))
    overall, advantages = overall_chances(tree, start), np.zeros_like(start)
    search = _Search(start.copy(), overall, gains.copy(), advantages, regrets, played)
    _search(search, tree, slopes, rounds)
    weights = played.sum(axis=0)
    mean = np.divide(played[MOVE_IN], weights, out=search.strategy, where=weights > 0)
    return np.asarray(np.where(abs(mean - 0.5) < 0.5 - _DUST, mean, mean.round()))


@kernel
def _search(search: _Search, tree: HandTree, slopes: NDArray[np.float32], rounds: int) -> None:
    nodes = len(tree.seat)
    for number in range(1, rounds + 1):
        for seat in range(len(tree.stacks)):
            for node in range(nodes):
                if tree.seat[node] == seat:
                    for cell in range(CLASSES):
                        search.advantages[node, cell] = search.gains[node, cell]
            # Backwards, so that a check is valued with the play that follows it.
            for node in range(nodes - 1, -1, -1):
                if tree.seat[node] == seat:
                    _adjust(search, node, tree.checked_at[node])
            for node in range(nodes):
                if tree.seat[node] == seat:
                    _play(search, slopes, node, tree.checked_at[node], float(number) ** 3)


@inline
def _adjust(search: _Search, node: int, checked_at: int) -> None:
    """The prediction is that the next round's regrets will be like this one's."""
    strategy, advantages = search.strategy[node], search.advantages[node]
    if checked_at != NO_NODE:
        for cell in range(CLASSES):
            search.advantages[checked_at, cell] -= strategy[cell] * advantages[cell]
    moving, passing = search.regrets[MOVE_IN, node], search.regrets[PASS, node]
    for cell in range(CLASSES):
        chance = strategy[cell]
        if_moved, if_passed = (1 - chance) * advantages[cell], -chance * advantages[cell]
        moving[cell] = max(moving[cell] + if_moved, 0.0)
        passing[cell] = max(passing[cell] + if_passed, 0.0)
        strategy[cell] = matched(moving[cell] + if_moved, passing[cell] + if_passed, chance)


@inline
def _play(
    search: _Search, slopes: NDArray[np.float32], node: int, checked_at: int, weight: float
) -> None:
    """Add the node's new chances to the mean, and bring the others' gains up to date."""
    for cell in range(CLASSES):
        reach = 1.0 if checked_at == NO_NODE else 1 - search.strategy[checked_at, cell]
        overall = reach * search.strategy[node, cell]
        search.played[MOVE_IN, node, cell] += weight * overall
        search.played[PASS, node, cell] += weight * (reach - overall)
        change = overall - search.overall[node, cell]
        if change:
            search.overall[node, cell] = overall
            for other in range(len(slopes)):
                gains, slope = search.gains[other], slopes[node, cell, other]
                for other_cell in range(CLASSES):
                    gains[other_cell] += change * slope[other_cell]
