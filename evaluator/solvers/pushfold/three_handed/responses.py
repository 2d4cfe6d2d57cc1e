"""Each player's best response over the whole three-handed tournament, by policy iteration.

It is given nothing of the solver's but the strategies.
"""

from collections.abc import Sequence

import numpy as np

from evaluator.arrays import Floats
from evaluator.solvers.pushfold.table.responses import best_response
from evaluator.solvers.pushfold.three_handed.counting import Showdowns
from evaluator.solvers.pushfold.three_handed.hands import node_gains, outcome_chances
from evaluator.solvers.pushfold.three_handed.states import StateGraph

_MOST_STEPS = 12
_SETTLED = 1e-6


def strategy_values(showdowns: Showdowns, graph: StateGraph, play: Sequence[Floats]) -> Floats:
    """The worth of each [state, seat] when all follow `play`, a strategy for each state."""
    return graph.values([outcome_chances(showdowns, graph.hands, play)] * 3)


def response_values(
    showdowns: Showdowns, graph: StateGraph, play: Sequence[Floats], values: Floats
) -> Floats:
    """The most that the player in each [state, seat] can get while the others follow `play`.

    The search starts from `values`, which must be within each player's reach.
    """
    for _ in range(_MOST_STEPS):
        gains = node_gains(showdowns, graph.hands, play, graph.payoffs(values))
        chances = []
        for seat in range(3):
            changed = [
                np.where(tree.seat[:, None] == seat, best_response(tree, gain), strategy)
                for (tree, _), gain, strategy in zip(graph.hands, gains, play, strict=True)
            ]
            chances.append(outcome_chances(showdowns, graph.hands, changed))
        before, values = values, graph.values(chances)
        if (values - before).max() < _SETTLED:
            return values
    raise ArithmeticError("The best response did not settle.")
