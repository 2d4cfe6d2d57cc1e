"""How much of each term to take off a result: least squares over the game's earlier deals.

In duplicate, a deal is its rotations together, so that a term is not used to remove luck which has
already cancelled. All places share the weights, and so results still add up to 0.
"""

from typing import Annotated, Any

import numpy as np

from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.records import Floats
from tournaments.contests.luck.terms import CHIPS, TERMS

# The weights at the start of a game, and how far from those the best ones are expected to lie.
_GUESS = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0])
_SPREAD = np.array([0.7, 0.3, 0.5, 0.6, 0.5, 0.5, 0.7])
_FIRST_FIT, _SWEEPS = 8, 4

ByTerm = Annotated[Floats, TERMS]


class Weights:
    weight: ByTerm
    deals: int
    next_fit: int
    kinds: int  # the mask of the terms met in this game

    # Sums of a term times another, times the chips, and times what was left of them, squared.
    products: Annotated[Floats, TERMS, TERMS]
    with_chips: ByTerm
    noise: ByTerm


@inline
def reset(weights: Weights) -> None:
    weights.deals, weights.next_fit, weights.kinds = 0, _FIRST_FIT, 0
    for kind in range(TERMS):
        weights.weight[kind] = _GUESS[kind]
        weights.with_chips[kind] = weights.noise[kind] = 0.0
        for other in range(TERMS):
            weights.products[kind, other] = 0.0


@inline
def without(weights: Weights, deal: Any, kinds: int, place: int) -> float:
    """A place's chips in a deal, [rows, places], less these terms."""
    left: float = deal[CHIPS, place]
    for kind in each(kinds):
        left -= weights.weight[kind] * deal[kind, place]
    return left


@inline
def learn_from(weights: Weights, deal: Any, kinds: int, places: int) -> None:
    """Only a deal that has been scored may be learned from."""
    for place in range(places if places > 2 else 1):  # heads-up, one place tells all
        left = without(weights, deal, kinds, place)
        for kind in each(kinds):
            term = deal[kind, place]
            weights.with_chips[kind] += term * deal[CHIPS, place]
            weights.noise[kind] += (term * left) * (term * left)
            for other in each(kinds):
                weights.products[kind, other] += term * deal[other, place]
    weights.kinds |= kinds
    weights.deals += 1
    if weights.deals == weights.next_fit:
        weights.next_fit += weights.next_fit // 4
        _fit(weights)


@kernel
def _fit(weights: Weights) -> None:
    """Ridge regression by Gauss-Seidel sweeps. The noisier a term, the more its guess counts."""
    for _ in range(_SWEEPS):
        for kind in each(weights.kinds):
            squares = weights.products[kind, kind]
            if squares > 0:
                doubt = weights.noise[kind] / squares / (_SPREAD[kind] * _SPREAD[kind])
                unexplained = weights.with_chips[kind] + doubt * _GUESS[kind]
                for other in each(weights.kinds & ~(1 << kind)):
                    unexplained -= weights.products[kind, other] * weights.weight[other]
                weights.weight[kind] = unexplained / (squares + doubt)
