"""Roughly how each seat's gains move with another's range, the third's being held.

The third range is taken to be the best so many hands. That slows the search for an equilibrium a
little and does not move its end, since the gains that it starts from are counted in full.
"""

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASSES
from evaluator.jit.kernels import kernel
from evaluator.preflop import TOP_SHARE
from evaluator.solvers.pushfold.table.responses import CLASS_CHANCE
from evaluator.solvers.pushfold.table.terms import with_any_hand
from evaluator.solvers.pushfold.table.tree import NO_NODE, overall_chances
from evaluator.solvers.pushfold.three_handed.counting import Showdowns, add_scaled
from evaluator.solvers.pushfold.three_handed.hands import ThreeSeats
from evaluator.solvers.pushfold.three_handed.showdowns import REORDERED

_SHARES = np.array([0.02, 0.05, 0.1, 0.17, 0.25, 0.35, 0.5, 0.7, 1.0])


class Slopes:
    def __init__(self, showdowns: Showdowns) -> None:
        # By share: the other two hands and their ordering, given that the first is in that range.
        self._given = []
        for share in _SHARES:
            classes = np.flatnonzero(np.less_equal(TOP_SHARE, share))
            total = sum((showdowns[it] for it in classes), np.zeros_like(showdowns[0]))
            self._given.append(total / np.float32(CLASS_CHANCE[classes].sum()))

    def near(self, hand: ThreeSeats, strategy: Floats, payoffs: Floats) -> Showdowns:
        """As `solve_linear` takes them."""
        slopes = np.zeros(strategy.shape * 2, np.float32)
        shares = (with_any_hand(overall_chances(hand.tree, strategy)) * CLASS_CHANCE).sum(axis=1)
        for nodes, worth in zip(
            hand.terms.nodes.tolist(), hand.terms.payoffs(payoffs), strict=True
        ):
            for seats, reordered in REORDERED.items():
                held, moved, gaining = (nodes[it] for it in seats)
                if NO_NODE not in (moved, gaining):
                    weights = np.empty(len(worth))
                    weights[reordered] = shares[held] * worth[:, seats[2]]
                    given = self._given[abs(_SHARES - shares[held]).argmin()]
                    _add_slopes(given, weights, slopes[moved], gaining)
        return slopes


@kernel
def _add_slopes(given: Showdowns, weights: Floats, slopes: Showdowns, gaining: int) -> None:
    for cell in range(CLASSES):
        for ordering, weight in enumerate(weights):
            add_scaled(slopes[cell, gaining], weight, given[cell, ordering])
