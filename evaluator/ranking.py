"""The strength of a hand, for jitted callers. Each function also runs as plain Python.

A hand is one int64, a set of cards. Start from NO_CARDS and add cards with `with_card`; `|` joins
two hands, and `&` finds the cards that they share. Nothing here checks its input.
"""

import itertools
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from evaluator.arrays import Integers
from evaluator.cards import COMBINATIONS, DECK, rank_of, suit_of
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline
from evaluator.tables import COLUMNS, LOW_BITS, LOW_HALF, RANK_KEYS, ROWS, STRENGTHS, SUIT_KEYS


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    TRIPS = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    QUADS = 7
    STRAIGHT_FLUSH = 8


NO_CARDS = 0
BEST_STRENGTH = 7462
_ONE_SUIT = (1 << 13) - 1
EVERY_SUIT = 0x0001_0001_0001_0001  # times a mask of ranks, it gives all their cards
WHOLE_DECK = _ONE_SUIT * EVERY_SUIT
_DISTINCT_HANDS = (1277, 2860, 858, 858, 10, 1277, 156, 156, 10)
WORST_OF = tuple(itertools.accumulate(_DISTINCT_HANDS[:-1], initial=1))  # by category
_CATEGORIES = np.repeat([0, *Category], [1, *_DISTINCT_HANDS]).astype(np.int8)


@inline
def with_card(hand: int, card: int) -> int:
    return int(hand) | 1 << (16 * suit_of(card) + rank_of(card))


@inline
def strength(hand: int) -> int:
    """Of the best five among 5 to 7 cards: from 1 (7-5-4-3-2) to 7462 (a royal flush)."""
    key = key_of(hand)
    return max(key >> 32, unsuited_strength(key))


@inline
def suited_ranks(hand: int, suit: int) -> int:
    """The ranks held in one suit, as 13 bits."""
    return int(hand) >> 16 * suit & _ONE_SUIT


@inline
def ranks_of(hand: int) -> int:
    """The ranks held in any suit, as 13 bits."""
    hand |= hand >> 32
    return (hand | hand >> 16) & _ONE_SUIT


@inline
def long_suit(hand: int, least: int) -> int:
    """All the cards of any suit of which the hand holds at least so many."""
    cards = NO_CARDS
    for suit in range(4):
        whole_suit = _ONE_SUIT << 16 * suit
        cards |= whole_suit * (count_bits(hand & whole_suit) >= least)
    return cards


@inline
def key_of(hand: int) -> int:
    """The sum of the cards' rank keys and, above bit 32, the strength of their flush, if any."""
    return int(
        SUIT_KEYS[hand & _ONE_SUIT]
        + SUIT_KEYS[hand >> 16 & _ONE_SUIT]
        + SUIT_KEYS[hand >> 32 & _ONE_SUIT]
        + SUIT_KEYS[hand >> 48 & _ONE_SUIT]
    )


@inline
def flush_strength(ranks: int) -> int:
    """The strength of these ranks in one suit: 0 unless there are five or more."""
    return int(SUIT_KEYS[ranks & _ONE_SUIT]) >> 32


@inline
def unsuited_strength(key: int) -> int:
    """The strength of a sum of rank keys, flushes aside. Bits above the lowest 32 are ignored."""
    return int(STRENGTHS[ROWS[(key & 0xFFFFFFFF) >> LOW_BITS] + COLUMNS[key & LOW_HALF]])


@inline
def category_of(strength: int) -> int:
    """0 to 8, equal to a member of Category."""
    return int(_CATEGORIES[strength])


_CARD_SETS = tuple(with_card(NO_CARDS, card) for card in range(DECK))


def hand_of(cards: Iterable[int]) -> int:
    """Not for kernels."""
    hand = NO_CARDS
    for card in cards:
        hand |= _CARD_SETS[card]
    return hand


CARDS: Integers = np.array(_CARD_SETS)  # each card as a hand
# Each of the 1,326 combinations as a hand, and its key.
HOLES: Integers = CARDS[COMBINATIONS].sum(1)
HOLE_KEYS: Integers = RANK_KEYS[COMBINATIONS // 4].sum(1)
