"""A table of two, counted from the exact heads-up showdowns in place of sampled."""

from collections.abc import Iterator

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASSES
from evaluator.solvers.pushfold.deals import LOST, TIED, WON
from evaluator.solvers.pushfold.table.linear import solve_linear
from evaluator.solvers.pushfold.table.responses import CLASS_CHANCE, Prospects
from evaluator.solvers.pushfold.table.terms import expand, with_any_hand
from evaluator.solvers.pushfold.table.tree import (
    NO_NODE,
    HandTree,
    opening_strategy,
    overall_chances,
)

_ORDERINGS = np.array([[1, 0], [0, 0], [0, 1]])
_ROUNDS = 20_000


def solve_two_seats(tree: HandTree, payoffs: Floats) -> Floats:
    start = opening_strategy(tree)
    slopes = np.zeros(start.shape * 2, np.float32)
    for _, own, other, matrix in _matrices(tree, payoffs):
        if NO_NODE not in (own, other):
            slopes[other, :, own] = matrix.T
    gains = count_prospects(tree, payoffs, start).gains[0]
    return solve_linear(tree, start, gains, slopes, _ROUNDS)


def count_prospects(tree: HandTree, payoffs: Floats, strategy: Floats) -> Prospects:
    """As a single group of deals, which is all of them."""
    chances = with_any_hand(overall_chances(tree, strategy))
    passing, gains = np.zeros(2), np.zeros((len(strategy), CLASSES))
    for seat, own, other, matrix in _matrices(tree, payoffs):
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


def _matrices(tree: HandTree, payoffs: Floats) -> Iterator[tuple[int, int, int, Floats]]:
    """For each term and seat: the seat, its node, the other's, and its payoff by both classes."""
    terms = expand(tree, _ORDERINGS)
    for (first, second), worth in zip(terms.nodes.tolist(), terms.payoffs(payoffs), strict=True):
        yield 0, first, second, worth[0, 0] * WON + worth[1, 0] * TIED + worth[2, 0] * LOST
        yield 1, second, first, worth[2, 1] * WON + worth[1, 1] * TIED + worth[0, 1] * LOST
