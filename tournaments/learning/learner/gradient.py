"""What a batch of decisions teaches: a policy gradient, clipped as in PPO, and better guesses."""

from typing import Any

import numpy as np
from numpy import float32, float64

from evaluator.arrays import aligned
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.nets import (
    INPUTS,
    OUTPUTS_AT,
    VALUES,
    WEIGHTS,
    backward,
    forward,
    layers_of,
    softmax,
)
from harness.strategy.net import ACTIONS
from tournaments.learning.learner.experience import CLUES, Transition, prefetch_values

_CLIP, _LARGEST_DRIFT = 0.3, 3.0
_BARRIER = 0.06  # draws each chance back from 0, where no gradient would reach it again
_GUESS_WEIGHT, _SCORE_DECAY = 0.4, 1e-5
_FIRST_SCORES = 1, 2, 0, 0.5, 0.3, 0, -0.5, -1, -2, -3  # so that it begins by risking little


def first_weights(seed: int) -> Any:
    weights, generator = np.zeros(WEIGHTS, float32), np.random.default_rng(seed)
    for layer, spread in zip(layers_of(weights), (0.17, 0.13, 0.17, 0.01), strict=True):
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
    _add_up(weights, decisions, values, curiosity, gradient := aligned((WEIGHTS,)))
    return gradient


@kernel
def _add_up(weights: Any, decisions: Any, values: Any, curiosity: float, gradient: Any) -> None:
    room = scratch().view(float32)[:VALUES]
    for row in range(len(decisions)):
        own = values[row]
        prefetch_values(values.ctypes.data + (row + 1) * values.strides[0])
        if len(own) == INPUTS:
            for place in range(INPUTS):
                room[place] = own[place]
            forward(weights, own := room)
        _turn_into_slopes(own[OUTPUTS_AT:], decisions[row], curiosity * decisions[row].curiosity)
        backward(weights, own, gradient)


@inline
def _turn_into_slopes(outputs: Any, then: Transition, curiosity: float) -> None:
    chances = scratch().view(float64)[:ACTIONS]
    softmax(outputs, then.allowed, chances)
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
