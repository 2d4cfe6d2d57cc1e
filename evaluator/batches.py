"""Ranks many hands at once: the rows of an array, or every hand in the deck."""

import functools
import itertools
from typing import Any

import numpy as np
from numpy import uint8, uint16, uint32, uint64
from numpy.typing import NDArray

from evaluator.cards import COMBINATIONS, DECK, rank_of, suit_of
from evaluator.ranking import (
    BEST_STRENGTH,
    HOLES,
    NO_CARDS,
    flush_strength,
    strength,
    suited_ranks,
    unsuited_strength,
    with_card,
)
from evaluator.support.intrinsics import count_bits, lowest_bit, scratch
from evaluator.support.jit import inline, kernel
from evaluator.tables import RANK_KEYS, STRENGTHS, slots_of

# Four bits count each suit. They start at three, so that a fifth card sets the top bit.
_NO_SUITS, _TWO_OF_EACH, _FLUSH = 0x3333, 0x2222, 0x8888
_SET_ASIDE = 0xFFFF
_BLOCK = 4096
_COUNTERS = 4
_CARD_OR_NONE = np.array([with_card(NO_CARDS, card) if card < DECK else 0 for card in range(256)])
_CARD_KEYS = np.array([RANK_KEYS[card // 4] + (1 << 32 + 4 * (card % 4)) for card in range(DECK)])
_PAIR_KEYS = _CARD_KEYS[COMBINATIONS].sum(axis=1)


def rank_batch(hands: NDArray[np.uint8]) -> tuple[NDArray[np.int16], int]:
    """The strengths of the rows, and the first row that is no hand, or -1."""
    size = hands.shape[1]
    strengths = np.empty(len(hands), np.uint16)
    # The length of a tuple is part of its type, so the loops over a hand's cards are unrolled.
    bad_row = _rank_rows(hands.reshape(-1), (0,) * size, _by_sorted_ranks(size), strengths)
    return strengths.view(np.int16), bad_row


@functools.cache
def _by_sorted_ranks(size: int) -> NDArray[np.int16]:
    """The strength, flushes aside, of every choice of ranks, in the order of `_number`.

    The table is padded, so that looking up _SET_ASIDE does no harm.
    """
    choices = itertools.combinations_with_replacement(range(12, -1, -1), size)
    ranks = np.fromiter(itertools.chain.from_iterable(choices), np.int64).reshape(-1, size)[::-1]
    possible = (ranks[:, 4:] != ranks[:, :-4]).all(axis=1)
    return np.resize(STRENGTHS[slots_of(RANK_KEYS[ranks].sum(axis=1) * possible)], _SET_ASIDE + 1)


@kernel
def _rank_rows(
    cards: NDArray[np.uint8],
    places: tuple[int, ...],
    by_sorted_ranks: NDArray[np.int16],
    strengths: NDArray[np.uint16],
) -> int:
    """Number the hands (in vector instructions), look them up, then see to those set aside."""
    size = len(places)
    for start in range(0, len(strengths), _BLOCK):
        block, found = cards[start * size :], strengths[start : start + _BLOCK]
        for row in range(len(found)):
            found[row] = _number(block, row, places)
        for first in range(0, len(found), 64):
            some, set_aside = found[first : first + 64], 0
            for row in range(len(some)):
                set_aside |= int(some[row] == _SET_ASIDE) << row
            for row in range(len(some)):
                some[row] = by_sorted_ranks[some[row]]
            while set_aside:
                row = first + lowest_bit(set_aside)
                set_aside &= set_aside - 1
                found[uint64(row)] = _checked_strength(block, row, size)
                if not found[uint64(row)]:
                    return start + row
    return -1


@inline
def _checked_strength(cards: NDArray[np.uint8], row: int, size: int) -> int:
    """The strength of any row, or 0 if it is no hand."""
    hand = NO_CARDS
    for place in range(size):
        hand |= _CARD_OR_NONE[cards[uint64(row * size + place)]]
    return strength(hand) if count_bits(hand) == size else 0


@inline
def _number(cards: NDArray[np.uint8], row: int, places: tuple[int, ...]) -> Any:
    """The place of a hand's ranks among all choices of ranks, by the combinatorial number system.

    A flush or a wrong card gives _SET_ASIDE. The casts keep the vector lanes narrow.
    """
    size, ascending = len(places), scratch()
    suits = uint16(_NO_SUITS)
    for place in range(size):
        card = cards[uint64(row * size + place)]
        suits = uint16(suits + uint16(1 << uint16(4 * suit_of(card))))
        for earlier in range(size):
            if earlier < place:
                other = uint8(ascending[earlier])
                ascending[earlier], card = min(card, other), max(card, other)
        ascending[place] = card

    unusual = (suits & _FLUSH != 0) | (uint8(ascending[size - 1]) >= DECK)
    number, orders = uint16(0), 1
    for place in range(size):
        card = uint8(ascending[place])
        if place:
            unusual |= card == uint8(ascending[place - 1])
        rising = uint32(1)
        for step in range(size):
            if step <= place:
                rising = uint32(rising * uint32(rank_of(int(card)) + step))
        orders *= place + 1
        number = uint16(number + uint32(rising // uint32(orders)))
    return uint16(_SET_ASIDE) if unusual else number


def count_all(size: int) -> NDArray[np.int64]:
    counts = np.zeros((BEST_STRENGTH + 1) * _COUNTERS, np.uint32)
    _count_all(size, counts)
    return np.asarray(counts.reshape(-1, _COUNTERS).sum(axis=1), np.int64)


@kernel
def _count_all(size: int, counts: NDArray[np.uint32]) -> None:
    """Step through the higher cards like an odometer, adding every three lower ones to each."""
    higher, cards = size - 3, scratch()
    for place in range(higher):
        cards[place] = 3 + place
    cards[higher] = DECK
    while cards[higher] == DECK:
        hand, key = NO_CARDS, _NO_SUITS << 32
        for card in cards[:higher]:
            hand, key = with_card(hand, card), key + _CARD_KEYS[card]
        for card in range(2, cards[0]):
            pairs_below = card * (card - 1) // 2
            _count_with_pairs(with_card(hand, card), key + _CARD_KEYS[card], pairs_below, counts)
        place = 0
        while place < higher and cards[place] + 1 == cards[place + 1]:
            cards[place] = 3 + place
            place += 1
        cards[place] += 1


@inline
def _count_with_pairs(hand: int, key: int, pairs: int, counts: NDArray[np.uint32]) -> None:
    """Rank the hand with each of the first so many combinations. Its key counts suits too."""
    flush_draw = (key >> 32) + _TWO_OF_EACH & _FLUSH
    if not flush_draw:
        for pair in range(pairs):
            _count(unsuited_strength(key + _PAIR_KEYS[pair]), pair, counts)
        return
    suit = lowest_bit(flush_draw) // 4
    for pair in range(pairs):
        if key + _PAIR_KEYS[pair] & _FLUSH << 32:
            _count(flush_strength(suited_ranks(hand | HOLES[pair], suit)), pair, counts)
        else:
            _count(unsuited_strength(key + _PAIR_KEYS[pair]), pair, counts)


@inline
def _count(found: int, pair: int, counts: NDArray[np.uint32]) -> None:
    """Neighbouring hands often tie. With counters of their own they need not wait in turn."""
    counts[uint64(_COUNTERS * found + pair % _COUNTERS)] += 1
