"""Reading one's own hand: how good a start it is, how often it is ahead, and what it draws to."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evaluator import CLASS_COMBINATIONS, NO_CARDS, category_of, strength, suit_of, with_card
from evaluator.preflop import BOARDS, MATCHUPS, TIES, WINS
from harness import RIVER, Category, Spot

# One class's equity against another's, before the flop.
CLASS_EQUITY = (WINS + TIES / 2) / (MATCHUPS * BOARDS)


def _top_shares(in_range: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Order the classes by their equity against a range, and add up their shares of all hands."""
    weights = MATCHUPS * in_range
    order = np.argsort(-(CLASS_EQUITY * weights).sum(axis=1) / weights.sum(axis=1), kind="stable")
    shares = np.empty(169)
    shares[order] = np.cumsum(CLASS_COMBINATIONS[order]) / 1326
    return shares


# By class, the share of hands that are at least as good: 0.005 for AA, and 1 for the worst.
# Good means good against the better half, since those are the hands that one meets.
TOP = _top_shares(_top_shares(np.ones(169, bool)) <= 0.5)

# For a set of suits as four bits: how many they are, and the first of them.
_COUNT = np.array([suits.bit_count() for suits in range(16)])
_FIRST = np.array([(suits & -suits).bit_length() - 1 for suits in range(16)])


def ahead(hole: tuple[int, int], cards: Sequence[int]) -> float:
    """The exact share of other hands that this one beats on this board, with ties as halves.

    Suits matter only where a flush is possible, so one card stands for all the others of its
    kind: a rank in the flush's suit, or that rank outside it.
    """
    first, second = hole
    board, unseen = NO_CARDS, ~(1 << first | 1 << second)
    suit_counts, flush_suit = 0, 0
    for card in cards:
        board, unseen = with_card(board, card), unseen & ~(1 << card)
        suit_counts += 1 << 4 * suit_of(card)
        if suit_counts >> 4 * suit_of(card) & 15 >= 3:
            flush_suit = 1 << suit_of(card)
    mine = strength(with_card(with_card(board, first), second))
    step = 1 if flush_suit else 2
    points = hands = 0
    for kind in range(0, 26, step):
        card, ways = _stand_in(unseen, kind, flush_suit)
        if ways:
            for other_kind in range(kind, 26, step):
                other, other_ways = _stand_in(unseen & ~(1 << card), other_kind, flush_suit)
                if other_ways:
                    orders = ways * other_ways * (1 if other_kind == kind else 2)
                    theirs = strength(with_card(with_card(board, card), other))
                    points += orders * (int(mine > theirs) + int(mine >= theirs))
                    hands += orders
    return points / (2 * hands)


def _stand_in(unseen: int, kind: int, flush_suit: int) -> tuple[int, int]:
    """One unseen card of a kind, and how many there are."""
    lowest = 4 * (kind >> 1)
    suits = unseen >> lowest & (flush_suit if kind & 1 else 15 - flush_suit)
    return lowest + _FIRST[suits], _COUNT[suits]


def outs(spot: Spot) -> int:
    """How many cards would give you a straight or a flush that is not the board's own."""
    if spot.street == RIVER:
        return 0
    board = NO_CARDS
    for card in spot.board:
        board = with_card(board, card)
    first, second = spot.hole
    hand = with_card(with_card(board, first), second)
    if category_of(strength(hand)) >= Category.STRAIGHT:
        return 0
    count = 0
    for card in range(52):
        made = category_of(strength(with_card(hand, card)))
        if Category.STRAIGHT <= made <= Category.FLUSH or made == Category.STRAIGHT_FLUSH:
            count += len(spot.board) == 3 or made > category_of(strength(with_card(board, card)))
    return count
