"""What given strategies come to in three-handed hands, counted over all deals."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats
from evaluator.solvers.pushfold.table.terms import Terms, expand, with_any_hand
from evaluator.solvers.pushfold.table.tree import NO_NODE, HandTree, overall_chances
from evaluator.solvers.pushfold.three_handed.counting import Showdowns, against_ranges
from evaluator.solvers.pushfold.three_handed.showdowns import ORDERINGS, REORDERED

# `against_ranges` goes through the whole table of showdowns for this many hands.
_AT_ONCE = 128

# For each seat, the three seats with that one last.
_LAST = (2, 1, 0), (2, 0, 1), (1, 0, 2)


class ThreeSeats(NamedTuple):
    """A hand that is ready to be counted."""

    tree: HandTree
    terms: Terms

    @classmethod
    def of(cls, tree: HandTree) -> "ThreeSeats":
        return cls(tree, expand(tree, ORDERINGS))


def outcome_chances(
    showdowns: Showdowns, hands: Sequence[ThreeSeats], strategies: Sequence[Floats]
) -> list[Floats]:
    """For each hand and its strategy by [node, class], the chance of each row of `final_stacks`."""
    found = [np.zeros(hand.tree.first_outcome[-1]) for hand in hands]
    for number, term, _, own, by_class in _by_class(showdowns, hands, strategies, False):
        by_ordering = np.einsum("oc,c->o", by_class, own)
        found[number] += np.einsum("o,ok->k", by_ordering, hands[number].terms.signs[term])
    # Terms that cancel leave a little rounding behind.
    return [(kept := np.where(it > 1e-7, it, 0)) / kept.sum() for it in found]


def node_gains(
    showdowns: Showdowns,
    hands: Sequence[ThreeSeats],
    strategies: Sequence[Floats],
    payoffs: Sequence[Floats],
) -> list[Floats]:
    """What moving in adds to passing at every turn, as [node, class], over all deals.

    Each hand's `payoffs` are by [outcome, seat].
    """
    worth = [hand.terms.payoffs(it) for hand, it in zip(hands, payoffs, strict=True)]
    gains = [np.zeros_like(it) for it in strategies]
    for number, term, seat, _, by_class in _by_class(showdowns, hands, strategies, True):
        node = hands[number].terms.nodes[term, seat]
        gains[number][node] += np.einsum("oc,o->c", by_class, worth[number][term, :, seat])
    return gains


def _by_class(
    showdowns: Showdowns,
    hands: Sequence[ThreeSeats],
    strategies: Sequence[Floats],
    every_node: bool,
) -> Iterator[tuple[int, int, int, Floats, Showdowns]]:
    """(hand, term, seat, the seat's range in the term, the chance of the others' ranges as
    [ordering, the seat's class]). The seat is each that has a node in the term, or else the last.
    """
    for start in range(0, len(hands), _AT_ONCE):
        jobs = []
        for number in range(start, min(start + _AT_ONCE, len(hands))):
            tree, terms = hands[number]
            chances = with_any_hand(overall_chances(tree, strategies[number]))
            for term, nodes in enumerate(terms.nodes.tolist()):
                for seat in [it for it in range(3) if nodes[it] != NO_NODE] if every_node else [2]:
                    seats = _LAST[seat]
                    if nodes[seats[0]] == NO_NODE:
                        seats = seats[1], seats[0], seat
                    kind = nodes[seats[1]], seats
                    jobs.append((kind, number, term, [chances[nodes[it]] for it in seats]))
        jobs.sort(key=lambda job: job[:2])
        sums = against_ranges(showdowns, [(ranges[0], ranges[1]) for *_, ranges in jobs])
        for ((_, seats), number, term, ranges), by_class in zip(jobs, sums, strict=True):
            yield number, term, seats[2], ranges[2], by_class[REORDERED[seats]]
