"""Values and best responses on fresh deals, in groups whose spread gives the sampling errors."""

import math
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASS_COMBINATIONS, CLASSES, DECK
from evaluator.solvers.pushfold.table.sampling import DEALS_A_BOARD, deal_boards, new_dealer
from evaluator.solvers.pushfold.table.tree import NO_NODE, HandTree, overall_chances
from evaluator.solvers.remembering import Watch

CLASS_CHANCE: Floats = CLASS_COMBINATIONS / CLASS_COMBINATIONS.sum()

_GROUPS = 20
_FRESH_DEALS = 1  # beside the seed, this keeps them apart from the solver's deals
_BOARDS_AT_ONCE = 10_000  # the dealer's sums are in single precision


class Prospects(NamedTuple):
    """What each seat can get against the others' strategy, as means by group of deals."""

    passing: Floats  # [group, seat]: the worth of passing at every turn
    gains: Floats  # [group, node, class]: what moving in there adds to that, over all deals
    reached: Floats  # [node]: the chance that the others' play leads there


def sample_prospects(
    tree: HandTree,
    payoffs: Floats,
    strategy: Floats,
    deals: int,
    seed: int,
    watch: Watch,
    seat: int | None = None,
) -> Prospects:
    """For one seat or for all. The same seed gives the same deals either way."""
    players, nodes = len(tree.stacks), len(tree.seat)
    heroes = (1 << players) - 1 if seat is None else 1 << seat
    boards = -(-deals // (_GROUPS * DEALS_A_BOARD))
    # The share of deals in which the hero can hold a given combination.
    free_chance = math.comb(DECK - 5 - 2 * (players - 1), 2) / math.comb(DECK, 2)
    dealt, weights = boards * DEALS_A_BOARD, CLASS_CHANCE / free_chance
    passing, gains = np.zeros((_GROUPS, players)), np.zeros((_GROUPS, nodes, CLASSES))
    reached = np.zeros(nodes)
    for group in range(_GROUPS):
        for done in range(0, boards, _BOARDS_AT_ONCE):
            watch(group * boards + done, _GROUPS * boards)
            dealer = new_dealer(tree, payoffs, strategy, (seed, _FRESH_DEALS, group, done))
            deal_boards(dealer, heroes, min(_BOARDS_AT_ONCE, boards - done))
            passing[group] += (dealer.passing + (dealer.showdowns * weights).sum(axis=1)) / dealt
            gains[group] += dealer.gains * (weights / dealt)
            reached += dealer.visits / (dealt * _GROUPS)
    return Prospects(passing, gains, reached)


def earned(tree: HandTree, gains: Floats, strategy: Floats) -> Floats:
    """By seat, what its part of a strategy earns beyond passing. `gains` are [node, class]."""
    by_node = (gains * overall_chances(tree, strategy)).sum(axis=1)
    return np.bincount(tree.seat, by_node, len(tree.stacks)).astype(float)


def best_response(tree: HandTree, gains: Floats) -> Floats:
    """Every seat's best play, each on the assumption that the others' play gave these gains."""
    after_check = tree.checked_at != NO_NODE
    checking = np.zeros_like(gains)
    np.add.at(checking, tree.checked_at[after_check], np.maximum(gains[after_check], 0))
    return (gains > checking).astype(float)


def deviation_gains(
    tree: HandTree, prospects: Prospects, strategy: Floats
) -> tuple[Floats, Floats]:
    """By seat, a high and a low estimate of what its best response gains.

    The high one is chosen and scored on the same deals, so it takes their noise for profit. For the
    low one, each group of deals scores the response that the other groups choose.
    """
    groups, mean = len(prospects.gains), prospects.gains.mean(axis=0)
    own = earned(tree, mean, strategy)
    high = np.maximum(earned(tree, mean, best_response(tree, mean)) - own, 0)
    if groups == 1:
        return high, high
    held_out = [earned(tree, it, best_response(tree, mean - it / groups)) for it in prospects.gains]
    return high, np.clip(np.mean(held_out, axis=0) - own, 0, high)


def mean_and_error(by_group: Floats) -> tuple[Floats, Floats]:
    """The mean and its standard error. A single group is an exact count."""
    variance = by_group.var(axis=0) / max(len(by_group) - 1, 1)
    return by_group.mean(axis=0), np.sqrt(variance)
