"""Narrowing a range by what is seen. The arrays may list any hands, all in the same order."""

from typing import Any

from evaluator.jit.kernels import inline


@inline
def narrow(weights: Any, chances: Any, narrowed: Any) -> None:
    """Fill in the range that takes an action, which each hand does with these chances."""
    for hand in range(len(weights)):
        narrowed[hand] = weights[hand] * chances[hand]


@inline
def rule_out(weights: Any, holes: Any, cards: int) -> None:
    """Drop the hands that hold one of these cards. `holes` has each as a set of cards."""
    for hand in range(len(weights)):
        if holes[hand] & cards:
            weights[hand] = 0.0
