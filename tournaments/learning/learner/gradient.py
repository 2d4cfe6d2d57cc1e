"""What a batch of decisions teaches: a policy gradient, clipped as in PPO, and better guesses.

A step along it is by Muon (Jordan and others, 2024) for the hidden layers, and Adam for the last.
Muon evens out a matrix's singular values. Here it learns as much as Adam in a quarter of the hands.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy import float32, float64

from evaluator import nets
from evaluator.arrays import aligned
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, kernel
from harness.strategy.net import ACTIONS
from tournaments.learning.learner.experience import CLUES, Transition, prefetch_values

_CLIP, _LARGEST_DRIFT = 0.3, 3.0
_BARRIER = 0.06  # draws each chance back from 0, where no gradient would reach it again
_GUESS_WEIGHT, _SCORE_DECAY = 0.4, 1e-5
_FIRST_SCORES = 1, 2, 0, 0.5, 0.3, 0, -0.5, -1, -2, -3  # so that it begins by risking little
_LAST_RATE = 0.03  # as a share of the first
_SQUARE_FORGETTING, _DECAY = float32(0.01), float32(0.01)
_NEWTON_SCHULZ, _ROUNDS = (3.4445, -4.775, 2.0315), 5


def first_weights(seed: int) -> Any:
    weights, generator = np.zeros(nets.WEIGHTS, float32), np.random.default_rng(seed)
    for layer, spread in zip(nets.layers_of(weights), (0.17, 0.13, 0.17, 0.01), strict=True):
        layer[:-1] = generator.normal(0, spread, layer[:-1].shape)
    layer[-1, :ACTIONS] = _FIRST_SCORES
    return weights


def gradient_of(weights: Any, decisions: Any, values: Any, curiosity: float) -> Any:
    """The way up, summed over the decisions.

    `values` has a row for each: the net's inputs, or all its values, of which the rest are spoiled.
    `curiosity` rewards entropy, in units of the usual surprise, so it suits any rival and stakes.
    """
    surprises = decisions["weight"] * np.abs(decisions["outcome"] - decisions["guess"])
    curiosity *= 2 * float(surprises.sum()) / max(len(decisions), 1)
    _add_up(weights, decisions, values, curiosity, gradient := aligned((nets.WEIGHTS,)))
    return gradient


@kernel
def _add_up(weights: Any, decisions: Any, values: Any, curiosity: float, gradient: Any) -> None:
    room = scratch().view(float32)[: nets.VALUES]
    for row in range(len(decisions)):
        own = values[row]
        prefetch_values(values.ctypes.data + (row + 1) * values.strides[0])
        if len(own) == nets.INPUTS:
            for place in range(nets.INPUTS):
                room[place] = own[place]
            nets.forward(weights, own := room)
        _turn_into_slopes(
            own[nets.OUTPUTS_AT :], decisions[row], curiosity * decisions[row].curiosity
        )
        nets.backward(weights, own, gradient)


@inline
def _turn_into_slopes(outputs: Any, then: Transition, curiosity: float) -> None:
    chances = scratch().view(float64)[:ACTIONS]
    nets.softmax(outputs, then.allowed, chances)
    drift = chances[then.action] / then.chance
    push = (then.outcome - then.guess) * then.weight * min(drift, _LARGEST_DRIFT)
    if (drift > 1 + _CLIP and push > 0) or (drift < 1 - _CLIP and push < 0):
        push = 0.0
    mean = guess = choices = 0.0
    for action in range(ACTIONS):
        mean += chances[action] * outputs[action]
        choices += then.allowed[action]
    for action in range(ACTIONS):
        slope = push * ((action == then.action) - chances[action])
        slope -= curiosity * chances[action] * (outputs[action] - mean)
        slope += _BARRIER * curiosity * (then.allowed[action] - choices * chances[action])
        outputs[action] = slope - _SCORE_DECAY * outputs[action]
    for clue in range(CLUES):
        guess += outputs[ACTIONS + clue] * then.clues[clue]
    miss = _GUESS_WEIGHT * then.weight * (then.target - guess)
    for clue in range(CLUES):
        outputs[ACTIONS + clue] = miss * then.clues[clue]


class Method(NamedTuple):
    """How fast a net learns and how curious it is, as its practice goes on."""

    momentum: float
    last_layer: float  # its share of the rate
    pace: Callable[[float], tuple[float, float]]  # (rate, curiosity), by the share that is left


def methods_for(hands: int, self_play: bool) -> list[Method]:
    """The learner's, and in self-play a *challenger's*, which makes the best of nearly every hand.

    A net that meets only itself is helpless in the lines that it never takes. With much momentum or
    no curiosity its play goes round in circles. A longer practice needs less rate and curiosity.
    """
    if not self_play:
        return [Method(0.9, 1.0, lambda left: (0.015 * (_LAST_RATE + left), 0.1 * left * left))]
    calm = min((4e6 / hands) ** 0.3, 1.0)

    def pace(left: float) -> tuple[float, float]:
        return 0.009 * calm * (_LAST_RATE + left), 0.03 * calm * 4**left

    return [Method(0.5, 0.13, pace), Method(0.8, 0.3, lambda left: (0.005, 0.015 * 2**left))]


class Optimiser:
    """`state` is the weights, their momentum, and the mean square of their gradients."""

    def __init__(self, weights: Any, method: Method) -> None:
        self._forgetting = float32(1 - method.momentum)
        self._last_layer = float32(method.last_layer)
        self.state = aligned((3, nets.WEIGHTS))
        self.weights, self._momentum, self._squares = self.state
        self.weights[:] = weights

    def step(self, gradient: Any, rate: float, number: int) -> None:
        """`number` counts the steps from 1."""
        self._momentum += self._forgetting * (gradient - self._momentum)
        self._squares += _SQUARE_FORGETTING * (gradient * gradient - self._squares)
        seen = float32(1 - (1 - _SQUARE_FORGETTING) ** number)
        change = self._last_layer * self._momentum / (np.sqrt(self._squares / seen) + float32(1e-6))
        ahead = nets.layers_of(self._momentum + self._forgetting * gradient)
        for layer, direction in zip(nets.layers_of(change)[:-1], ahead, strict=False):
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
