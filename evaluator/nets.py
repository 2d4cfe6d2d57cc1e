"""A small net with two hidden layers, for kernels.

It uses only +, -, * and /, in a fixed order, so its answers are the same on every machine.
Its weights are one flat array: a matrix for each layer, of which the last row is the biases.
"""

from typing import Any

import numpy as np
from numpy import float32

from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.vectors import vectorised

WIDTHS = INPUTS, _FIRST, _SECOND, OUTPUTS = 96, 128, 64, 16
_SECOND_AT = (INPUTS + 1) * _FIRST
_OUTPUTS_AT = _SECOND_AT + (_FIRST + 1) * _SECOND
WEIGHTS = _OUTPUTS_AT + (_SECOND + 1) * OUTPUTS

# A tuple gives a vector its length while compiling.
_FIRST_ROW, _SECOND_ROW, _OUTPUT_ROW = ((0,) * (width // 16) for width in WIDTHS[1:])
_SQUARINGS, _LOWEST_SCORE = 10, -30.0


def layers_of(weights: Any) -> list[Any]:
    """Not for kernels: each layer's matrix, as a view."""
    parts = np.split(weights, [_SECOND_AT, _OUTPUTS_AT])
    return [part.reshape(-1, width) for part, width in zip(parts, WIDTHS[1:], strict=True)]


@vectorised
def _copy(sums: Any, row: Any, sixteens: Any) -> None:
    sums[: 16 * sixteens] = row[: 16 * sixteens]


@vectorised
def _add_scaled(sums: Any, row: Any, factor: Any, sixteens: Any) -> None:
    sums[: 16 * sixteens] = sums[: 16 * sixteens] + row[: 16 * sixteens] * factor[:1]


@inline
def _layer(matrix: Any, inputs: Any, count: int, floor: float, sixteens: Any, sums: Any) -> None:
    """Inputs at or below `floor` count as 0. Most are, so the others are listed first."""
    width, places, found = 16 * len(sixteens), scratch(), 0
    for place in range(count):
        places[found] = place
        found += (inputs[place] > floor) & (inputs[place] != 0)
    _copy(sums, matrix[count * width :], sixteens)
    for place in places[:found]:
        _add_scaled(sums, matrix[place * width :], inputs[place:], sixteens)


@kernel
def forward(weights: Any, inputs: Any, outputs: Any) -> None:
    first, second, last = scratch().view(float32), scratch().view(float32), scratch().view(float32)
    _layer(weights, inputs, INPUTS, -np.inf, _FIRST_ROW, first)
    _layer(weights[_SECOND_AT:], first, _FIRST, 0.0, _SECOND_ROW, second)
    _layer(weights[_OUTPUTS_AT:], second, _SECOND, 0.0, _OUTPUT_ROW, last)
    _copy(outputs, last, _OUTPUT_ROW)


@inline
def softmax(scores: Any, allowed: Any, chances: Any) -> None:
    """Over as many scores as there are `chances`. The exponential is a limit, (1 + x / n) ** n."""
    best, total = -np.inf, 0.0
    for place in range(len(chances)):
        best = max(best, scores[place] if allowed[place] else -np.inf)
    for place in range(len(chances)):
        power = 1 + max(min(scores[place] - best, 0.0), _LOWEST_SCORE) / 2**_SQUARINGS
        for _ in range(_SQUARINGS):
            power *= power
        chances[place] = power if allowed[place] else 0.0
        total += chances[place]
    for place in range(len(chances)):
        chances[place] /= total
