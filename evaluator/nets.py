"""A small net with three hidden layers, for kernels.

It uses only +, -, * and /, in a fixed order, so its answers are the same on every machine.
Its weights are one flat array: a matrix for each layer, of which the last row is the biases.
Most of a layer's inputs are 0, so it lists the others and reads only their rows.
"""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy import float32, uint64

from evaluator.jit.intrinsics import lowest_bit, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.vectors import mask_of, vectorised

WIDTHS = INPUTS, _FIRST, _SECOND, _THIRD, OUTPUTS = 128, 128, 64, 64, 16
# Where each layer's matrix begins among the weights, and its values among a net's.
_TO_SECOND, _TO_THIRD, _TO_OUTPUTS, WEIGHTS = accumulate((a + 1) * b for a, b in pairwise(WIDTHS))
_FIRST_AT, _SECOND_AT, _THIRD_AT, OUTPUTS_AT, VALUES = accumulate(WIDTHS)

# A tuple gives a vector its length while compiling.
_FIRST_ROW, _SECOND_ROW, _THIRD_ROW, _OUTPUT_ROW = ((0,) * (width // 16) for width in WIDTHS[1:])
_SQUARINGS, _LOWEST_SCORE = 10, -30.0


def layers_of(weights: Any) -> list[Any]:
    """Not for kernels: each layer's matrix, as a view."""
    parts = np.split(weights, [_TO_SECOND, _TO_THIRD, _TO_OUTPUTS])
    return [part.reshape(-1, width) for part, width in zip(parts, WIDTHS[1:], strict=True)]


@vectorised
def _copy(sums: Any, row: Any, sixteens: Any) -> None:
    sums[: 16 * sixteens] = row[: 16 * sixteens]


@vectorised
def _rectify(values: Any, sums: Any, sixteens: Any) -> None:
    values[: 16 * sixteens] = np.maximum(sums[: 16 * sixteens], 0)


@vectorised
def _add_scaled(sums: Any, row: Any, factor: Any, sixteens: Any) -> None:
    sums[: 16 * sixteens] = sums[: 16 * sixteens] + row[: 16 * sixteens] * factor[:1]


@vectorised
def _add(sums: Any, row: Any, sixteens: Any) -> None:
    sums[: 16 * sixteens] = sums[: 16 * sixteens] + row[: 16 * sixteens]


@vectorised
def _dot(product: Any, first: Any, second: Any, sixteens: Any) -> None:
    terms = first[: 16 * sixteens] * second[: 16 * sixteens]
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    product[:1] = terms


@vectorised
def _nonzero(values: Any) -> Any:
    """Of 64 values, as bits."""
    low, high = (mask_of(values[at : at + 32] != 0).astype(np.int64) for at in (0, 32))
    return low | high << 32


@inline
def _layer(matrix: Any, inputs: Any, count: int, sixteens: Any, sums: Any) -> None:
    width = 16 * len(sixteens)
    _copy(sums, matrix[count * width :], sixteens)
    for start in range(0, count, 64):
        places = _nonzero(inputs[uint64(start) :])
        while places:
            place, places = uint64(start + lowest_bit(places)), places & places - 1
            _add_scaled(sums, matrix[place * uint64(width) :], inputs[place:], sixteens)


@inline
def _hidden_layer(matrix: Any, values: Any, count: int, sixteens: Any) -> None:
    sums = scratch().view(float32)
    _layer(matrix, values, count, sixteens, sums)
    _rectify(values[count:], sums, sixteens)


@kernel
def forward(weights: Any, values: Any) -> None:
    """`values` begins with the inputs. Fill in the other layers, the last from OUTPUTS_AT."""
    _hidden_layer(weights, values, INPUTS, _FIRST_ROW)
    _hidden_layer(weights[_TO_SECOND:], values[_FIRST_AT:], _FIRST, _SECOND_ROW)
    _hidden_layer(weights[_TO_THIRD:], values[_SECOND_AT:], _SECOND, _THIRD_ROW)
    sums = scratch().view(float32)
    _layer(weights[_TO_OUTPUTS:], values[_THIRD_AT:], _THIRD, _OUTPUT_ROW, sums)
    _copy(values[OUTPUTS_AT:], sums, _OUTPUT_ROW)


@inline
def _layer_back(matrix: Any, gradient: Any, values: Any, count: int, sixteens: Any) -> None:
    """The slopes follow the layer's inputs in `values`, and are passed to them if not a net's."""
    width, slopes = 16 * len(sixteens), scratch().view(float32)
    _copy(slopes, values[count:], sixteens)
    _add(gradient[count * width :], slopes, sixteens)
    for start in range(0, count, 64):
        places = _nonzero(values[uint64(start) :])
        while places:
            place, places = uint64(start + lowest_bit(places)), places & places - 1
            _add_scaled(gradient[place * uint64(width) :], slopes, values[place:], sixteens)
            if matrix is not None:
                _dot(values[place:], slopes, matrix[place * uint64(width) :], sixteens)


@kernel
def backward(weights: Any, values: Any, gradient: Any) -> None:
    """Add to `gradient`. `values` are from `forward`, with slopes in place of the outputs.

    Each hidden value is then replaced by its slope too.
    """
    at = _TO_OUTPUTS
    _layer_back(weights[at:], gradient[at:], values[_THIRD_AT:], _THIRD, _OUTPUT_ROW)
    at = _TO_THIRD
    _layer_back(weights[at:], gradient[at:], values[_SECOND_AT:], _SECOND, _THIRD_ROW)
    at = _TO_SECOND
    _layer_back(weights[at:], gradient[at:], values[_FIRST_AT:], _FIRST, _SECOND_ROW)
    _layer_back(None, gradient, values, INPUTS, _FIRST_ROW)


@vectorised
def _exponentials(powers: Any) -> None:
    """Of 16 numbers up to 0, as a limit: (1 + x / n) ** n."""
    power = 1 + np.maximum(powers[:16], _LOWEST_SCORE) / 2**_SQUARINGS
    for _ in range(_SQUARINGS):
        power = power * power
    powers[:16] = power


@inline
def softmax(scores: Any, allowed: Any, chances: Any) -> None:
    """Over as many scores as there are `chances`, up to 16."""
    best, total, powers = -np.inf, 0.0, scratch().view(float32)
    for place in range(len(chances)):
        best = max(best, scores[place] if allowed[place] else -np.inf)
    for place in range(16):
        powers[place] = min(scores[place] - best, 0.0)
    _exponentials(powers)
    for place in range(len(chances)):
        chances[place] = powers[place] if allowed[place] else 0.0
        total += chances[place]
    for place in range(len(chances)):
        chances[place] *= 1 / total
