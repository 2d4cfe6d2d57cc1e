"""The table's equilibrium by counterfactual regret minimisation (CFR) on sampled deals."""

from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASS_COMBINATIONS, CLASSES
from evaluator.jit.kernels import inline, kernel
from evaluator.preflop import TOP_SHARE
from evaluator.solvers.pushfold.table.sampling import DEALS_A_BOARD, Dealer, deal_boards, new_dealer
from evaluator.solvers.pushfold.table.tree import MOVE_IN, NO_NODE, PASS, HandTree, opening_strategy
from evaluator.solvers.remembering import Watch

_ROUNDS, _ROUNDS_AT_ONCE = 2_000, 20
_TRAINING_DEALS = 0  # beside the seed, this keeps them apart from the deals of a best response

# A mean chance this near to 0 or 1 is left over from early rounds, or from noise.
_NEARLY_PURE = 0.1

# A node that fewer deals reach cannot tell one class from the next.
_FEWEST_VISITS = 1_000


class _Learned(NamedTuple):
    regrets: Floats  # [PASS or MOVE_IN, node, class]
    played: Floats  # the same shape: weighted sums of the strategies so far
    visits: Integers


def train(tree: HandTree, payoffs: Floats, deals: int, seed: int, watch: Watch) -> Floats:
    """A strategy as [node, class], with chances to two places."""
    opening = opening_strategy(tree)
    regrets, played = np.zeros((2, 2, *opening.shape))
    learned = _Learned(regrets, played, np.zeros(len(opening), np.int64))
    dealer = new_dealer(tree, payoffs, opening.copy(), (seed, _TRAINING_DEALS))
    boards = -(-deals // (_ROUNDS * DEALS_A_BOARD))
    for done in range(0, _ROUNDS, _ROUNDS_AT_ONCE):
        watch(done, _ROUNDS)
        _play_rounds(learned, dealer, boards, done)
    weights = played.sum(axis=0)
    mean = np.divide(played[MOVE_IN], weights, out=opening, where=weights > 0)
    strategy: Floats = np.where(abs(mean - 0.5) < 0.5 - _NEARLY_PURE, mean.round(2), mean.round())
    for node in np.flatnonzero((learned.visits > 0) & (learned.visits < _FEWEST_VISITS)):
        strategy[node] = _best_top_range(regrets[MOVE_IN, node] - regrets[PASS, node])
    return strategy


def _best_top_range(gains: Floats) -> Floats:
    """Of the ranges that hold the best so many hands, the one that gains most."""
    order = np.argsort(TOP_SHARE)
    size = np.cumsum(np.append(0, (gains * CLASS_COMBINATIONS)[order])).argmax()
    return np.isin(np.arange(CLASSES), order[:size]).astype(float)


@kernel
def _play_rounds(learned: _Learned, dealer: Dealer, boards: int, done: int) -> None:
    everyone = (1 << len(dealer.holes)) - 1
    for number in range(done + 1, done + _ROUNDS_AT_ONCE + 1):
        deal_boards(dealer, everyone, boards)
        # Backwards, so that a check is valued with the play that follows it.
        for node in range(len(dealer.visits) - 1, -1, -1):
            if dealer.visits[node]:
                _learn(learned, dealer, dealer.tree.checked_at[node], node, float(number))


@inline
def _learn(learned: _Learned, dealer: Dealer, checked_at: int, node: int, number: float) -> None:
    """Regret matching at one node. Later rounds count for more, and most of all in the mean."""
    strategy, gains = dealer.strategy[node], dealer.gains[node]
    moving, passing = learned.regrets[MOVE_IN, node], learned.regrets[PASS, node]
    regret_weight, mean_weight = np.sqrt(number), number * number * dealer.visits[node]
    for cell in range(CLASSES):
        chance, gain, reach = strategy[cell], gains[cell], 1.0
        if checked_at != NO_NODE:
            dealer.gains[checked_at, cell] -= chance * gain
            reach -= dealer.strategy[checked_at, cell]
        learned.played[MOVE_IN, node, cell] += mean_weight * reach * chance
        learned.played[PASS, node, cell] += mean_weight * reach * (1 - chance)
        moving[cell] += regret_weight * (1 - chance) * gain
        passing[cell] -= regret_weight * chance * gain
        strategy[cell] = matched(moving[cell], passing[cell], chance)
        gains[cell] = 0
    learned.visits[node] += dealer.visits[node]
    dealer.visits[node] = 0


@inline
def matched(move_in_regret: float, pass_regret: float, otherwise: float) -> float:
    """The chance of moving in, in proportion to the regrets that are above 0."""
    moving, passing = max(move_in_regret, 0.0), max(pass_regret, 0.0)
    return moving / (moving + passing) if moving + passing > 0 else otherwise
