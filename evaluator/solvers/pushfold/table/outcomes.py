"""Every way in which a hand's pots can go, and what each leaves the players with.

Take an ending's contenders from the one that paid most. Each of the others loses to, ties or beats
the best hand before it, and that settles every pot. These results are the digits of a number in
base 3, so an ending with k contenders has 3 ** (k - 1) outcomes, counted from its `first_outcome`.
"""

import itertools
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.prizes import place_players
from evaluator.rules.pots import Pots, pay_pots
from evaluator.solvers.pushfold.table.tree import MOVE_IN, NO_NODE, PASS, HandTree, overall_chances

# A seat's factor, as pairs of a node and its sign. NO_NODE stands for the number 1.
_Factor = tuple[tuple[int, int], ...]


@inline
def outcome_of(tree: HandTree, ending: int, strengths: Integers) -> int:
    """The outcome in which the seats' hands have these strengths."""
    best, number = strengths[tree.contenders[ending, 0]], 0
    for turn in range(1, count_bits(tree.live[ending])):
        shown = strengths[tree.contenders[ending, turn]]
        number = 3 * number + (shown >= best) + (shown > best)
        best = max(best, shown)
    return int(tree.first_outcome[ending] + number)


def final_stacks(tree: HandTree) -> Integers:
    """The chips after the hand, as [outcome, seat]."""
    behind = tree.stacks - tree.paid
    behind[:, -1] -= tree.dead_money
    stacks = np.repeat(behind, np.diff(tree.first_outcome), axis=0)
    _pay_outcomes(tree, stacks)
    return stacks


def prize_equities(before: Integers, after: Integers, prizes: Floats) -> Floats:
    """`place_players` for each row of stacks `after` a hand."""
    equities = np.zeros(after.shape)
    _share_prizes(before, after, prizes, equities)
    return equities


@kernel
def _pay_outcomes(tree: HandTree, stacks: Integers) -> None:
    dealt, strengths = (1 << len(tree.stacks)) - 1, scratch()
    for ending in range(len(tree.paid)):
        live, paid, first = tree.live[ending], tree.paid[ending], tree.first_outcome[ending]
        pot = tree.dead_money
        for seat in range(len(paid)):
            pot += paid[seat]
        for outcome in range(first, tree.first_outcome[ending + 1]):
            _rank_contenders(tree, ending, outcome - first, strengths)
            behind = stacks[outcome]
            pots = Pots(tree.button, dealt, live, pot, tree.dead_money, paid, strengths, behind)
            pay_pots(pots, True)


@inline
def _rank_contenders(tree: HandTree, ending: int, number: int, strengths: Integers) -> None:
    """Fill in strengths that give the ending's outcome of this number."""
    best = len(tree.stacks)
    for turn in range(count_bits(tree.live[ending]) - 1, -1, -1):
        number, result = divmod(number, 3)
        strengths[tree.contenders[ending, turn]] = best if result or not turn else 0
        best -= result == 2


@kernel
def _share_prizes(before: Integers, after: Integers, prizes: Floats, equities: Floats) -> None:
    for row in range(len(after)):
        place_players(before, after[row], prizes, equities[row])


class Terms(NamedTuple):
    """The endings as sums of products, for tables small enough to count in place of sampling.

    Given the cards, the chance of an ending is a product with a factor for each seat: its chance of
    moving in at some node, or 1 less such chances. Multiplied out, every term has at most one node
    for each seat.
    """

    tree: HandTree
    nodes: Integers  # [term, seat]; NO_NODE where the seat may hold any hand
    signs: Floats  # [term, ordering, outcome]: how the term counts towards the outcome's chance

    def payoffs(self, by_outcome: Floats) -> Floats:
        """From payoffs by [outcome, seat] to [term, ordering, seat]."""
        return np.asarray(np.einsum("tok,ks->tos", self.signs, by_outcome))

    def chances(self, strategy: Floats) -> Floats:
        """Its `overall_chances`, with a last row of ones, so that NO_NODE looks up any hand."""
        return np.vstack([overall_chances(self.tree, strategy), np.ones(strategy.shape[1])])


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
    return Terms(tree, np.array(list(signs)), np.array(list(signs.values())))
