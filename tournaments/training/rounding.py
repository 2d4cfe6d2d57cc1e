"""A trained strategy's chances as small whole numbers, which is what makes its file small."""

from typing import Any

import numpy as np

from evaluator.solvers.cfr.holdem import HANDS_EACH
from evaluator.solvers.cfr.training import Solver
from evaluator.solvers.cfr.tree import rows_by_action
from tournaments.training.recipes import BATCH

_RARE = 0.04  # a chance below this is what is left of the first guesses
# The more often that a player's own cards and actions lead to a bucket, the finer its steps.
_FROM_SHARE, _STEPS = np.array([1e-5, 1e-4, 1e-3]), np.array([1, 2, 4, 16])


def rounded(solver: Solver) -> Any:
    chances, played = solver.average(), solver.tables.played
    all_play = solver.batches * (solver.batches + 1) // 2 * BATCH * HANDS_EACH
    after_preflop = solver.nodes["stride"][0]
    weights = np.zeros(chances.shape, np.uint8)
    for rows in rows_by_action(solver.nodes, solver.rounds).values():
        mixes = chances[rows]
        mixes *= mixes >= _RARE
        share = played[rows].sum(axis=1, keepdims=True) / all_play
        share[rows[:, 0] < after_preflop] = 1
        steps = _STEPS[np.searchsorted(_FROM_SHARE, share)]
        weights[rows] = _apportioned(mixes / mixes.sum(axis=1, keepdims=True), steps)
    return weights


def _apportioned(mixes: Any, steps: Any) -> Any:
    """Share out the steps among the actions, the odd ones by the largest remainders."""
    wanted = mixes * steps
    whole = np.floor(wanted)
    rank = np.argsort(np.argsort(whole - wanted, axis=1, kind="stable"), axis=1, kind="stable")
    return whole + (rank < steps - whole.sum(axis=1, keepdims=True))
