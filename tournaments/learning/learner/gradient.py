"""From decisions to a clipped policy gradient (Schulman and others, 2017)."""

from typing import Any

import numpy as np
from numpy import float32, float64

from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import kernel
from evaluator.nets import WEIGHTS, layers_of, softmax
from harness.strategy.net import ACTIONS
from tournaments.learning.learner.experience import CLUES

_ROWS = 512  # at a time, so that a layer's values stay in the processor's cache
_CLIP, _LARGEST_RATIO = 0.3, 3.0
_BARRIER = 0.2  # draws each chance back from 0, where no gradient would reach it again
_GUESS_WEIGHT, _SCORE_DECAY = 0.4, 1e-5
_FIRST_SCORES = 1, 2, 0, 0.5, 0.3, 0, -0.5, -1, -2, -3  # so that it begins by risking little


def first_weights(seed: int) -> Any:
    weights, generator = np.zeros(WEIGHTS, float32), np.random.default_rng(seed)
    for layer, spread in zip(layers_of(weights), (0.17, 0.13, 0.01), strict=True):
        layer[:-1] = generator.normal(0, spread, layer[:-1].shape)
    layer[-1, :ACTIONS] = _FIRST_SCORES
    return weights


def gradient_of(weights: Any, decisions: Any, curiosity: float) -> Any:
    """The way up, summed over the decisions.

    `curiosity` rewards entropy, in units of the usual surprise, so it suits any rival and stakes.
    """
    curiosity *= (
        2 * float(np.abs(decisions["outcome"] - decisions["guess"]).sum()) / max(len(decisions), 1)
    )
    gradient, layers = np.zeros(WEIGHTS, float32), layers_of(weights)
    for start in range(0, len(decisions), _ROWS):
        some = decisions[start : start + _ROWS]
        values = [some["features"]]
        for layer in layers:
            if len(values) > 1:
                np.maximum(values[-1], 0, out=values[-1])
            values.append(values[-1] @ layer[:-1])
            values[-1] += layer[-1]
        slopes = values.pop()
        _turn_into_slopes(slopes, some, curiosity)
        for layer, part in zip(layers[::-1], layers_of(gradient)[::-1], strict=True):
            inputs = values.pop()
            part[:-1] += inputs.T @ slopes
            part[-1] += np.ones(len(some), float32) @ slopes
            if values:
                slopes = slopes @ layer[:-1].T
                slopes *= inputs > 0
    return gradient


@kernel
def _turn_into_slopes(outputs: Any, decisions: Any, curiosity: float) -> None:
    chances = scratch().view(float64)[:ACTIONS]
    for row in range(len(outputs)):
        then, own = decisions[row], outputs[row]
        softmax(own, then.allowed, chances)
        ratio = chances[then.action] / then.chance
        push = (then.outcome - then.guess) * min(ratio, _LARGEST_RATIO)
        if (ratio > 1 + _CLIP and push > 0) or (ratio < 1 - _CLIP and push < 0):
            push = 0.0
        mean = guess = choices = 0.0
        for action in range(ACTIONS):
            mean += chances[action] * own[action]
            choices += then.allowed[action]
        for action in range(ACTIONS):
            slope = push * ((action == then.action) - chances[action])
            slope -= curiosity * chances[action] * (own[action] - mean)
            slope += _BARRIER * curiosity * (then.allowed[action] / choices - chances[action])
            own[action] = slope - _SCORE_DECAY * own[action]
        for clue in range(CLUES):
            guess += own[ACTIONS + clue] * then.clues[clue]
        for clue in range(CLUES):
            own[ACTIONS + clue] = _GUESS_WEIGHT * (then.outcome - guess) * then.clues[clue]
