"""AIVAT's arithmetic, for any game. `weights` is the known player's range, given all that is public
and the other player's cards. `holes` has each of its hands as a mask of cards."""

from typing import Any

from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each


@inline
def mean_over(weights: Any, values: Any) -> float:
    total = weighted = 0.0
    for hand in range(len(weights)):
        total += weights[hand]
        weighted += weights[hand] * values[hand]
    return weighted / total


@inline
def action_term(weights: Any, mixes: Any, values: Any, taken: int) -> float:
    """`mixes` is [action, hand], and `values` has a guess at each action's outcome."""
    expected = 0.0
    for action in range(len(mixes)):
        expected += mean_over(weights, mixes[action]) * values[action]
    return float(expected - values[taken])


@inline
def mean_over_cards(weights: Any, holes: Any, unseen: int, values: Any) -> float:
    """Over the next card, which is less often one that the range holds. `values` is by bit."""
    every = 0.0
    for card in each(unseen):
        every += values[card]
    total = weighted = 0.0
    for hand in range(len(weights)):
        if weights[hand]:
            rest = every
            for card in each(holes[hand]):
                rest -= values[card]
            total += weights[hand] * count_bits(unseen & ~holes[hand])
            weighted += weights[hand] * rest
    return weighted / total
