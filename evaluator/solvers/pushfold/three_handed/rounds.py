"""The search for the three-handed equilibrium.

Each round solves every hand at the present values of the states, then values those strategies
exactly, after Ganzfried and Sandholm (2009). ICM is only the first guess. With three players this
need not converge, so steps shrink where it swings, and the best round is kept.
"""

import math
from collections.abc import Sequence

import numpy as np

from evaluator.arrays import Floats
from evaluator.solvers.pushfold.table.linear import solve_linear
from evaluator.solvers.pushfold.table.responses import CLASS_CHANCE, best_response, earned
from evaluator.solvers.pushfold.table.tree import opening_strategy
from evaluator.solvers.pushfold.three_handed.counting import Showdowns
from evaluator.solvers.pushfold.three_handed.hands import node_gains
from evaluator.solvers.pushfold.three_handed.responses import strategy_values
from evaluator.solvers.pushfold.three_handed.slopes import Slopes
from evaluator.solvers.pushfold.three_handed.states import StateGraph
from evaluator.solvers.remembering import Watch

_MOST_ROUNDS = 30

# A gap is the most that a seat can gain in one hand, with first place worth 1 and third place 0.
_SETTLED_GAP, _NEGLIGIBLE_GAP = 6e-5, 5e-6

# Once the largest gap has failed to shrink, the values move only this much of the way in a round.
_CAUTIOUS = 0.4


def find_equilibrium(showdowns: Showdowns, graph: StateGraph, watch: Watch) -> list[Floats]:
    """A strategy by [node, class] for each state."""
    search = _RoundByRound(showdowns, graph)
    assumed, cautious = graph.icm(), False
    gains, gaps = search.gains_and_gaps(assumed)
    best, least_gap = list(search.play), math.inf
    for number in range(_MOST_ROUNDS):
        watch(number, _MOST_ROUNDS)
        search.improve(assumed, gains, gaps, min(50 * (number + 1), 300))
        values = strategy_values(showdowns, graph, search.play)
        gains, gaps = search.gains_and_gaps(values)
        if gaps.max() < least_gap:
            best, least_gap = list(search.play), gaps.max()
        else:
            cautious = True
        if least_gap < _SETTLED_GAP:
            break
        if cautious:
            assumed = assumed + _CAUTIOUS * (values - assumed)
            gains, gaps = search.gains_and_gaps(assumed)
        else:
            assumed = values
    return best


class _RoundByRound:
    def __init__(self, showdowns: Showdowns, graph: StateGraph) -> None:
        self._showdowns, self._graph, self._slopes = showdowns, graph, Slopes(showdowns)
        self.play = [opening_strategy(hand.tree) for hand in graph.hands]
        self._last_moves = [np.zeros_like(it) for it in self.play]
        self._last_gaps, self._steps = np.ones((2, len(self.play)))

    def gains_and_gaps(self, values: Floats) -> tuple[list[Floats], Floats]:
        """By state, against the present play."""
        hands = self._graph.hands
        gains = node_gains(self._showdowns, hands, self.play, self._graph.payoffs(values))
        gaps = [
            (earned(tree, gain, best_response(tree, gain)) - earned(tree, gain, now)).max()
            for (tree, _), gain, now in zip(hands, gains, self.play, strict=True)
        ]
        return gains, np.array(gaps)

    def improve(self, values: Floats, gains: Sequence[Floats], gaps: Floats, effort: int) -> None:
        """Step towards each hand's equilibrium. One that swings to and fro halves its step."""
        payoffs = self._graph.payoffs(values)
        for state in np.flatnonzero(gaps > _NEGLIGIBLE_GAP).tolist():
            hand, now = self._graph.hands[state], self.play[state]
            slopes = self._slopes.near(hand, now, payoffs[state])
            move = solve_linear(hand.tree, now, gains[state], slopes, effort) - now
            turned = (move * self._last_moves[state] * CLASS_CHANCE).sum() < 0
            swinging = turned and gaps[state] > self._last_gaps[state] / 2
            step = self._steps[state] = min(self._steps[state] * (0.5 if swinging else 1.5), 1)
            self.play[state], self._last_moves[state] = now + step * move, move
        self._last_gaps = gaps
