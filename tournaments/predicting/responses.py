"""The best way to play some trees against a known policy."""

from collections.abc import Iterator

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASSES
from tournaments.predicting.policies import SHOWDOWNS, Policy, blocks, distinct_rows, possible
from tournaments.predicting.trees import LINES, Trees

# A smaller difference in a node's worth is rounding. Ties go to the shove, so that games end.
TIE = 1e-14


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
