"""The equilibrium of a hand in which each seat's gains are linear in the others' chances.

That is exact heads-up, and holds for three players near a given strategy. The method is predictive
CFR+ (Farina, Kroer and Sandholm, 2021), with the seats taking turns.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Singles
from evaluator.cards import CLASSES
from evaluator.jit.kernels import inline, kernel
from evaluator.solvers.pushfold.deals import LOST, TIED, WON
from evaluator.solvers.pushfold.table.outcomes import Terms, expand
from evaluator.solvers.pushfold.table.responses import CLASS_CHANCE, Prospects
from evaluator.solvers.pushfold.table.training import matched
from evaluator.solvers.pushfold.table.tree import (
    MOVE_IN,
    NO_NODE,
    PASS,
    HandTree,
    opening_strategy,
    overall_chances,
)

# A mean chance this near to 0 or 1 is left over from the first rounds.
_DUST = 1e-4

_ORDERINGS = np.array([[1, 0], [0, 0], [0, 1]])
_HEADS_UP_ROUNDS = 20_000


class _Search(NamedTuple):
    """All are [node, class], after an action for `regrets` and `played`."""

    strategy: Floats
    overall: Floats  # the overall chances that `gains` allows for
    gains: Floats
    advantages: Floats  # of moving in, over passing and then following the strategy
    regrets: Floats
    played: Floats


def solve_linear(
    tree: HandTree, start: Floats, gains: Floats, slopes: Singles, rounds: int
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
def _search(search: _Search, tree: HandTree, slopes: Singles, rounds: int) -> None:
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
def _play(search: _Search, slopes: Singles, node: int, checked_at: int, weight: float) -> None:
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


def solve_two_seats(tree: HandTree, payoffs: Floats) -> Floats:
    """Counted from the exact heads-up showdowns, in place of sampled."""
    start = opening_strategy(tree)
    slopes = np.zeros(start.shape * 2, np.float32)
    for _, own, other, matrix in _matrices(expand(tree, _ORDERINGS), payoffs):
        if NO_NODE not in (own, other):
            slopes[other, :, own] = matrix.T
    gains = count_prospects(tree, payoffs, start).gains[0]
    return solve_linear(tree, start, gains, slopes, _HEADS_UP_ROUNDS)


def count_prospects(tree: HandTree, payoffs: Floats, strategy: Floats) -> Prospects:
    """For two seats, as a single group of deals, which is all of them."""
    terms = expand(tree, _ORDERINGS)
    chances = terms.chances(strategy)
    passing, gains = np.zeros(2), np.zeros((len(strategy), CLASSES))
    for seat, own, other, matrix in _matrices(terms, payoffs):
        by_class = (matrix * chances[other]).sum(axis=1)
        if own == NO_NODE:
            passing[seat] += by_class.sum()
        else:
            gains[own] += by_class
    reached = np.ones(len(strategy))
    for node, links in enumerate(tree.links):
        moves_in = (chances[node] * CLASS_CHANCE).sum()
        for link, chance in zip(links, (1 - moves_in, moves_in), strict=True):
            if link >= 0:
                reached[link] = chance  # the other seat has had just this one turn
    return Prospects(passing[None], gains[None], reached)


def _matrices(terms: Terms, payoffs: Floats) -> Iterator[tuple[int, int, int, Floats]]:
    """For each term and seat: the seat, its node, the other's, and its payoff by both classes."""
    for (first, second), worth in zip(terms.nodes.tolist(), terms.payoffs(payoffs), strict=True):
        yield 0, first, second, worth[0, 0] * WON + worth[1, 0] * TIED + worth[2, 0] * LOST
        yield 1, second, first, worth[2, 1] * WON + worth[1, 1] * TIED + worth[0, 1] * LOST
