"""The search for the three-handed equilibrium, by rounds (Ganzfried and Sandholm, 2009).

With three players they need not converge, so steps shrink where they swing, and the best is kept.
"""

import math
from collections.abc import Sequence

import numpy as np

from evaluator.arrays import Floats, Singles
from evaluator.cards import CLASSES
from evaluator.jit.kernels import kernel
from evaluator.preflop import TOP_SHARE
from evaluator.solvers.pushfold.table.linear import solve_linear
from evaluator.solvers.pushfold.table.outcomes import Terms
from evaluator.solvers.pushfold.table.responses import CLASS_CHANCE, best_response, earned
from evaluator.solvers.pushfold.table.tree import NO_NODE, opening_strategy
from evaluator.solvers.pushfold.three_handed.showdowns import (
    REORDERED,
    add_scaled,
    three_way_showdowns,
)
from evaluator.solvers.pushfold.three_handed.states import StateGraph, node_gains
from evaluator.solvers.remembering import Watch

_MOST_ROUNDS = 30

# A gap is the most that a seat can gain in one hand, with first place worth 1 and third place 0.
_SETTLED_GAP, _NEGLIGIBLE_GAP = 6e-5, 5e-6

# Once the largest gap has failed to shrink, the values move only this much of the way in a round.
_CAUTIOUS = 0.4

_SHARES = np.array([0.02, 0.05, 0.1, 0.17, 0.25, 0.35, 0.5, 0.7, 1.0])


def find_equilibrium(graph: StateGraph, watch: Watch) -> list[Floats]:
    """A strategy by [node, class] for each state."""
    by_share, play = _showdowns_by_share(), [opening_strategy(hand.tree) for hand in graph.hands]
    last_moves, (last_gaps, steps) = list(map(np.zeros_like, play)), np.ones((2, len(play)))
    assumed, cautious = graph.icm(), False
    gains, gaps = _gains_and_gaps(graph, play, assumed)
    best, least_gap = list(play), math.inf
    for number in range(_MOST_ROUNDS):
        watch(number, _MOST_ROUNDS)
        payoffs, effort = graph.payoffs(assumed), min(50 * (number + 1), 300)
        # Step towards each hand's equilibrium. One that swings to and fro halves its step.
        for state in np.flatnonzero(gaps > _NEGLIGIBLE_GAP).tolist():
            hand, now = graph.hands[state], play[state]
            slopes = _slopes(by_share, hand, now, payoffs[state])
            move = solve_linear(hand.tree, now, gains[state], slopes, effort) - now
            turned = (move * last_moves[state] * CLASS_CHANCE).sum() < 0
            swinging = turned and gaps[state] > last_gaps[state] / 2
            steps[state] = min(steps[state] * (0.5 if swinging else 1.5), 1)
            play[state], last_moves[state] = now + steps[state] * move, move
        values, last_gaps = graph.strategy_values(play), gaps
        gains, gaps = _gains_and_gaps(graph, play, values)
        if gaps.max() < least_gap:
            best, least_gap = list(play), gaps.max()
        else:
            cautious = True
        if least_gap < _SETTLED_GAP:
            break
        if cautious:
            assumed = assumed + _CAUTIOUS * (values - assumed)
            gains, gaps = _gains_and_gaps(graph, play, assumed)
        else:
            assumed = values
    return best


def _gains_and_gaps(
    graph: StateGraph, play: Sequence[Floats], values: Floats
) -> tuple[list[Floats], Floats]:
    """By state."""
    gains = node_gains(graph.hands, play, graph.payoffs(values))
    gaps = [
        (earned(tree, gain, best_response(tree, gain)) - earned(tree, gain, now)).max()
        for (tree, _, _), gain, now in zip(graph.hands, gains, play, strict=True)
    ]
    return gains, np.array(gaps)


def _showdowns_by_share() -> list[Singles]:
    """For each of _SHARES: two hands and their ordering, given that the first is in that range."""
    showdowns, given = three_way_showdowns(), []
    for share in _SHARES:
        classes = np.flatnonzero(np.less_equal(TOP_SHARE, share))
        total = sum((showdowns[it] for it in classes), np.zeros_like(showdowns[0]))
        given.append(total / np.float32(CLASS_CHANCE[classes].sum()))
    return given


def _slopes(by_share: list[Singles], hand: Terms, strategy: Floats, payoffs: Floats) -> Singles:
    """Roughly how each seat's gains move with another's range, the third's being held.

    The third range is taken to be the best so many hands. That slows the search a little and does
    not move its end, since the gains that it starts from are counted in full.
    """
    slopes = np.zeros(strategy.shape * 2, np.float32)
    shares = (hand.chances(strategy) * CLASS_CHANCE).sum(axis=1)
    for nodes, worth in zip(hand.nodes.tolist(), hand.payoffs(payoffs), strict=True):
        for seats, reordered in REORDERED.items():
            held, moved, gaining = (nodes[it] for it in seats)
            if NO_NODE not in (moved, gaining):
                weights = np.empty(len(worth))
                weights[reordered] = shares[held] * worth[:, seats[2]]
                given = by_share[abs(_SHARES - shares[held]).argmin()]
                _add_slopes(given, weights, slopes[moved], gaining)
    return slopes


@kernel
def _add_slopes(given: Singles, weights: Floats, slopes: Singles, gaining: int) -> None:
    for cell in range(CLASSES):
        for ordering, weight in enumerate(weights):
            add_scaled(slopes[cell, gaining], weight, given[cell, ordering])
