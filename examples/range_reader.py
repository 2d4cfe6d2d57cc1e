"""A heads-up bot that keeps a weight for each hand that its opponent may hold."""

import numpy as np

from evaluator import COMBO_CLASSES, TOP_SHARE
from harness import CALL, FOLD, PREFLOP, RAISE, Action, Bot, HandView, Spot, Turn, compiled

BEFORE_THE_FLOP = 1 - TOP_SHARE[COMBO_CLASSES]  # each hand's rank, from 0 to 1


def ranks_on_the_board(view: HandView) -> np.ndarray:
    """The share of hands that are weaker than each."""
    strengths = view.strengths
    return (np.cumsum(np.bincount(strengths))[strengths] / 1326).astype(np.float64)


@compiled
class RangeReader(Bot):
    """Takes a bet to mean a strong hand, and a check a weak one. It plays by its equity."""

    weights = np.ones(1326)

    def on_hand_start(self, view: HandView) -> None:
        self.weights[:] = 1.0

    def on_action_seen(self, view: HandView, turn: Turn) -> None:
        if turn.seat == view.seat or turn.kind == FOLD:
            return
        ranks = BEFORE_THE_FLOP if view.street == PREFLOP else ranks_on_the_board(view)
        if turn.kind == RAISE:
            self.weights[:] *= 0.02 + ranks ** (2 + 6 * (view.raises - 1) + 2 * view.street)
        elif turn.kind == CALL:
            self.weights[:] *= 0.02 + ranks**3
        else:
            self.weights[:] *= 1.02 - ranks**4

    def act(self, spot: Spot) -> Action:
        if spot.street == PREFLOP and not spot.raises:
            return spot.raise_pot(0.5)
        equity = spot.equity_against(self.weights, 200)
        if equity > 0.8 or (not spot.to_call and (equity > 0.55 or equity < 0.3)):
            return spot.raise_pot(0.6)
        return spot.call() if equity > spot.pot_odds + 0.05 else spot.fold()
