"""A trained strategy's chances as small whole numbers, which is what makes its file small."""

from typing import Any

import numpy as np

from evaluator.solvers.blueprint.holdem import HANDS_EACH
from evaluator.solvers.blueprint.training import Solver
from evaluator.solvers.blueprint.tree import WIDTH, rows_by_action
from harness.strategy.file import WHOLE
from tournaments.learning.training.recipes import BATCH

_RARE = 0.01  # a chance below this is what is left of the first guesses
# The more often that a player's own cards and actions lead to a bucket, the finer its steps.
_FROM_SHARE, _STEPS = np.array([1e-6, 1e-5, 1e-4]), np.array([2, 4, 12, 24])


def rounded(solver: Solver) -> Any:
    """The `weights` of a TrainedStrategy."""
    chances, played = solver.average(), solver.tables.played
    all_play = solver.batches * (solver.batches + 1) // 2 * BATCH * HANDS_EACH
    after_preflop = solver.nodes["stride"][0]
    weights = np.zeros(chances.shape, np.uint8)
    for rows in rows_by_action(solver.nodes, solver.rounds).values():
        mixes = chances[rows]
        mixes *= mixes >= _RARE
        mixes /= mixes.sum(axis=1, keepdims=True)
        shares = played[rows].sum(axis=1, keepdims=True) / all_play
        shares[rows[:, 0] < after_preflop] = 1
        weights[rows[:, 1:]] = _in_steps(mixes, shares)[:, 1:]
    return weights


def _in_steps(mixes: Any, shares: Any) -> Any:
    """What one bucket loses by rounding is made up in the next ones. Otherwise the rarer action,
    such as a bluff or a thin call, would be rounded away in them all."""
    weights, owed = np.zeros(mixes.shape, np.uint8), np.zeros(mixes.shape[:2])
    for bucket in reversed(range(WIDTH)):
        mix, share = mixes[:, :, bucket], shares[:, :, bucket].astype(np.float64)
        steps = _STEPS[np.searchsorted(_FROM_SHARE, share)]
        extra = np.clip(owed * steps / np.maximum(share, 1e-30), -0.5, 0.5)
        taken = _apportioned(mix * steps, np.where(mix > 0, extra, -1), steps)
        owed += share * (mix - taken / steps)
        weights[:, :, bucket] = taken * (WHOLE // steps)
    return weights


def _apportioned(wanted: Any, extra: Any, steps: Any) -> Any:
    """Share out the steps among the actions, the odd ones by the largest remainders."""
    whole = np.floor(wanted)
    order = np.argsort(whole - wanted - extra, axis=1, kind="stable")
    rank = np.argsort(order, axis=1, kind="stable")
    return whole + (rank < steps - whole.sum(axis=1, keepdims=True))
