"""Steps along a gradient: Muon (Jordan and others, 2024) for the hidden layers, Adam for the last.

Muon evens out a matrix's singular values. Here it learns as much as Adam in a quarter of the hands.
"""

from typing import Any

import numpy as np
from numpy import float32

from evaluator.arrays import aligned
from evaluator.nets import WEIGHTS, layers_of

_SQUARE_FORGETTING, _DECAY = float32(0.01), float32(0.01)
_NEWTON_SCHULZ, _ROUNDS = (3.4445, -4.775, 2.0315), 5


class Optimiser:
    """`state` is the weights, their momentum, and the mean square of their gradients."""

    def __init__(self, weights: Any, momentum: float, last_layer: float) -> None:
        """`last_layer` is that layer's share of the rate."""
        self._forgetting, self._last_layer = float32(1 - momentum), float32(last_layer)
        self.state = aligned((3, WEIGHTS))
        self.weights, self._momentum, self._squares = self.state
        self.weights[:] = weights

    def step(self, gradient: Any, rate: float, number: int) -> None:
        """`number` counts the steps from 1."""
        self._momentum += self._forgetting * (gradient - self._momentum)
        self._squares += _SQUARE_FORGETTING * (gradient * gradient - self._squares)
        seen = float32(1 - (1 - _SQUARE_FORGETTING) ** number)
        change = self._last_layer * self._momentum / (np.sqrt(self._squares / seen) + float32(1e-6))
        ahead = layers_of(self._momentum + self._forgetting * gradient)
        for layer, direction in zip(layers_of(change)[:-1], ahead, strict=False):
            layer[:] = _orthogonal(direction) * float32(max(layer.shape) ** 0.5 / 4)
        self.weights += float32(rate) * (change - _DECAY * self.weights)


def _orthogonal(matrix: Any) -> Any:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    first, second, third = _NEWTON_SCHULZ
    matrix = matrix / (np.linalg.norm(matrix) + float32(1e-12))
    for _ in range(_ROUNDS):
        square = matrix @ matrix.T
        matrix = first * matrix + (second * square + third * (square @ square)) @ matrix
    return matrix
