"""A hand's endings as sums of products, for tables small enough to count in place of sampling.

Given the cards, the chance of an ending is a product with a factor for each seat: its chance of
moving in at some node, or 1 less such chances. Multiplied out, every term has at most one node for
each seat, and its chances there are those of `overall_chances`.
"""

import itertools
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.solvers.pushfold.table.outcomes import outcome_of
from evaluator.solvers.pushfold.table.tree import MOVE_IN, NO_NODE, PASS, HandTree

# A seat's factor, as pairs of a node and its sign. NO_NODE stands for the number 1.
_Factor = tuple[tuple[int, int], ...]


class Terms(NamedTuple):
    nodes: Integers  # [term, seat]; NO_NODE where the seat may hold any hand
    signs: Floats  # [term, ordering, outcome]: how the term counts towards the outcome's chance

    def payoffs(self, by_outcome: Floats) -> Floats:
        """From payoffs by [outcome, seat] to [term, ordering, seat]."""
        return np.asarray(np.einsum("tok,ks->tos", self.signs, by_outcome))


def expand(tree: HandTree, orderings: Integers) -> Terms:
    """`orderings` has a row of strengths, one for each seat, for every way that hands can rank."""
    rows = np.arange(len(orderings))
    outcomes = [[outcome_of(tree, it, row) for row in orderings] for it in range(len(tree.paid))]
    signs: defaultdict[tuple[int, ...], Floats]
    signs = defaultdict(lambda: np.zeros((len(orderings), tree.first_outcome[-1])))

    def walk(link: int, factors: list[_Factor]) -> None:
        if link < 0:
            for picks in itertools.product(*factors):
                nodes, each_sign = zip(*picks, strict=True)
                signs[nodes][rows, outcomes[~link]] += math.prod(each_sign)
            return
        seat = tree.seat[link]
        for action, factor in (PASS, (*factors[seat], (link, -1))), (MOVE_IN, ((link, 1),)):
            walk(int(tree.links[link, action]), [*factors[:seat], factor, *factors[seat + 1 :]])

    walk(tree.root, [((NO_NODE, 1),)] * len(tree.stacks))
    return Terms(np.array(list(signs)), np.array(list(signs.values())))


def with_any_hand(chances: Floats) -> Floats:
    """Chances by node, with a last row of ones, so that NO_NODE looks up any hand."""
    return np.vstack([chances, np.ones(chances.shape[1])])
