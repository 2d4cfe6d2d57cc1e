"""The hands that ranges can hold beside a board, and exact results over every deal of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Floats
from evaluator.cards import COMBINATIONS, DECK, rank_of, suit_of
from evaluator.equities.runouts import count_winners
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.preflop import BOARDS, TIES, WINS, boards_won
from evaluator.ranges import Range
from evaluator.ranking import HOLES, hand_of

# The columns of a table of results, which has a row for each player.
EQUITY, WIN, TIE = range(3)
MAX_DEALS = 2_000_000

# Rough microseconds for a player in one deal, by the size of the board. Being fixed, they make the
# choice between counting and sampling the same on every machine.
_COST = {0: 200.0, 3: 3.0, 4: 0.5, 5: 0.2}
_WORTH_MERGING = 300_000


class Deals(NamedTuple):
    """A row for each deal: every player's combination, and the product of their weights."""

    combinations: NDArray[np.int16]
    weights: Floats


def list_deals(weights: Sequence[Floats]) -> Deals | None:
    """Every deal in which no two players share a card, or None if there are too many."""
    order = np.argsort([np.count_nonzero(held) for held in weights], kind="stable")
    deals, seen, chances = np.zeros((1, 0), np.int16), np.zeros(1, np.int64), np.ones(1)
    for player in order:
        held = np.flatnonzero(weights[player]).astype(np.int16)
        if len(deals) * len(held) > MAX_DEALS:
            return None
        deal, choice = np.nonzero(seen[:, None] & HOLES[held] == 0)
        chosen = held[choice]
        deals = np.column_stack([deals[deal], chosen])
        seen, chances = seen[deal] | HOLES[chosen], chances[deal] * weights[player][chosen]
    return Deals(np.ascontiguousarray(deals[:, order.argsort()]), chances)


def merge_alike(deals: Deals, board: Sequence[int], dead: Sequence[int]) -> Deals:
    """Keep one of each set of deals that differ only in the names of the suits."""
    if not 1 < len(deals.weights) <= _WORTH_MERGING:
        return deals
    # For each suit, four bits a rank say who holds that card.
    marks = np.zeros((DECK, 4), np.int64)
    for card in range(DECK):
        marks[card, suit_of(card)] = 1 << 4 * rank_of(card)
    hole_marks = marks[COMBINATIONS].sum(axis=1)
    owners = marks[list(board)].sum(axis=0) + 2 * marks[list(dead)].sum(axis=0)
    for player, held in enumerate(deals.combinations.T):
        owners = owners + (3 + player) * hole_marks[held]
    patterns = np.sort(owners, axis=1).view("V32").ravel()
    _, first, pattern = np.unique(patterns, return_index=True, return_inverse=True)
    return Deals(deals.combinations[first], np.asarray(np.bincount(pattern, deals.weights), float))


def seconds_to_count(deals: int, players: int, board_size: int) -> float:
    return deals * players * _COST[board_size] / 1e6


def count_deals(deals: Deals, board: Sequence[int], dead: Sequence[int]) -> Floats:
    """Exact results, in slices short enough for Ctrl-C to get through."""
    players = deals.combinations.shape[1]
    results = np.zeros((players, 3))
    step = int(0.1 / seconds_to_count(1, players, len(board)))
    for start in range(0, len(deals.weights), step):
        some = Deals(deals.combinations[start:][:step], deals.weights[start:][:step])
        _count_slice(some, hand_of(board), hand_of(dead), results)
    return results / float(results[:, EQUITY].sum())


def look_up_classes(first: Range, second: Range) -> Floats:
    """Exact results before the flop for two ranges in which suits do not matter."""
    ours, theirs = (held.class_weights / held.weights.max() for held in (first, second))
    return _heads_up(ours @ WINS @ theirs, theirs @ WINS @ ours, ours @ TIES @ theirs)


def look_up_deals(deals: Deals) -> Floats:
    """Exact results for two players before the flop, with no dead cards."""
    return _heads_up(*_sum_matchups(*deals))


def _heads_up(wins: float, losses: float, ties: float) -> Floats:
    results = np.array([[wins + ties / 2, wins, ties], [losses + ties / 2, losses, ties]])
    return np.asarray(results / (wins + losses + ties))


@kernel
def _sum_matchups(combinations: NDArray[np.int16], weights: Floats) -> tuple[float, float, float]:
    wins = losses = ties = 0.0
    for deal in range(len(weights)):
        ours, theirs = COMBINATIONS[combinations[deal, 0]], COMBINATIONS[combinations[deal, 1]]
        won = boards_won(ours[0], ours[1], theirs[0], theirs[1])
        lost = boards_won(theirs[0], theirs[1], ours[0], ours[1])
        wins += weights[deal] * won
        losses += weights[deal] * lost
        ties += weights[deal] * (BOARDS - won - lost)
    return wins, losses, ties


@kernel
def _count_slice(deals: Deals, board: int, dead: int, results: Floats) -> None:
    combinations, weights = deals
    hands, tally = scratch(), scratch()
    for deal in range(len(weights)):
        for player in range(len(results)):
            hands[player] = HOLES[combinations[deal, player]]
        count_winners(hands, len(results), board, dead, tally)
        for winners in range(1, 1 << len(results)):
            if tally[winners]:
                _credit(winners, weights[deal] * tally[winners], results)


@inline
def _credit(winners: int, showdowns: float, results: Floats) -> None:
    sharing = count_bits(winners)
    for player in range(len(results)):
        if winners >> player & 1:
            results[player, EQUITY] += showdowns / sharing
            results[player, WIN if sharing == 1 else TIE] += showdowns
