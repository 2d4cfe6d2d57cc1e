"""Ranks many hands at once: the rows of an array, or every hand in the deck."""

import functools
import itertools
import math
from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from evaluator.arrays import Integers
from evaluator.cards import COMBINATIONS, DECK
from evaluator.jit.intrinsics import count_bits, lowest_bit, prefetch, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.vectors import joined, look_up, mask_of, vectorised
from evaluator.ranking import (
    BEST_STRENGTH,
    HOLES,
    NO_CARDS,
    flush_strength,
    key_of,
    suited_ranks,
    unsuited_strength,
    with_card,
)
from evaluator.tables import RANK_KEYS, STRENGTHS, slots_of

# Four bits count each suit. They start at three, so that a fifth card sets the top bit.
_NO_SUITS, _TWO_OF_EACH, _FLUSH = 0x3333, 0x2222, 0x8888
_BLOCK = 1024  # rows
_FETCH_AHEAD = 2048  # bytes
_COUNTERS = 4
_CARD_OR_NONE = np.array([with_card(NO_CARDS, card) if card < DECK else 0 for card in range(256)])
_CARD_KEYS = np.array([RANK_KEYS[card // 4] + (1 << 32 + 4 * (card % 4)) for card in range(DECK)])
_PAIR_KEYS = _CARD_KEYS[COMBINATIONS].sum(axis=1)

_LANES = 32
_OVERRUN = 2  # the rows beyond its own that `_number_hands` may read

# For seven cards. Without its highest places it sorts fewer.
_SORTING_NETWORK = (
    *((0, 6), (2, 3), (4, 5), (0, 2), (1, 4), (3, 6), (0, 1), (2, 5)),
    *((3, 4), (1, 2), (4, 6), (2, 3), (4, 5), (1, 2), (3, 4), (5, 6)),
)
_BINOMIALS = np.array([[math.comb(rank + n, n + 1) for rank in range(16)] for n in range(7)])
# Two bytes count the suits, in four bits each. From three, a fifth card sets the top bit.
_SUIT_COUNTERS = np.tile([[0x01, 0x10, 0, 0], [0, 0, 0x01, 0x10]], 4)
_THREE_OF_EACH, _TOP_BITS = 0x33, 0x88


def rank_batch(hands: NDArray[np.uint8]) -> tuple[NDArray[np.int16], int]:
    """The strengths of the rows, and the first row that is no hand, or -1."""
    size = hands.shape[1]
    strengths = np.empty(len(hands), np.uint16)
    # The length of a tuple is part of its type, so the loops over a hand's cards are unrolled.
    bad_row = _rank_rows(hands.reshape(-1), (0,) * size, _by_sorted_ranks(size), strengths)
    return strengths.view(np.int16), bad_row


@functools.cache
def _by_sorted_ranks(size: int) -> NDArray[np.int16]:
    """The strength, flushes aside, of every choice of ranks, in the order of `_number_hands`.

    The table is padded, so that the number of a row that is no hand does no harm.
    """
    choices = itertools.combinations_with_replacement(range(12, -1, -1), size)
    ranks = np.fromiter(itertools.chain.from_iterable(choices), np.int64).reshape(-1, size)[::-1]
    possible = (ranks[:, 4:] != ranks[:, :-4]).all(axis=1)
    return np.resize(STRENGTHS[slots_of(RANK_KEYS[ranks].sum(axis=1) * possible)], 1 << 16)


@kernel
def _rank_rows(
    cards: NDArray[np.uint8],
    places: tuple[int, ...],
    by_sorted_ranks: NDArray[np.int16],
    strengths: NDArray[np.uint16],
) -> int:
    """Number a block of hands by their ranks, look those up, then see to the rows set aside."""
    size, rows = len(places), len(strengths)
    set_aside = scratch()
    numbered = max(rows - _OVERRUN, 0) // _LANES * _LANES
    for start in range(0, rows, _BLOCK):
        count, end = 0, min(start + _BLOCK, numbered)
        for first in range(start, end, _LANES):
            for line in range(0, _LANES * size, 64):
                prefetch(int(cards.ctypes.data) + first * size + _FETCH_AHEAD + line)
            unusual = _number_hands(cards[first * size :], places, strengths[first:])
            count = _list_rows(first, unusual, set_aside, count)
            for row in range(_LANES):
                strengths[uint64(first + row)] = by_sorted_ranks[strengths[uint64(first + row)]]
        for row in range(end, min(start + _BLOCK, rows)):
            set_aside[count] = row
            count += 1
        for row in set_aside[:count]:
            strengths[uint64(row)] = found = _checked_strength(cards, row, size)
            if not found:
                return int(row)
    return -1


@inline
def _list_rows(first: int, rows: int, listed: Integers, count: int) -> int:
    """Add a mask of rows to the list, and return its new length.

    There are seldom more than three, so writing three at a time leaves no branch to mispredict.
    """
    end = count + count_bits(rows)
    while True:
        for _ in range(3):
            listed[uint64(count)] = first + lowest_bit(rows | 1 << _LANES)
            rows, count = rows & rows - 1, count + 1
        if not rows:
            return end


@inline
def _checked_strength(cards: NDArray[np.uint8], row: int, size: int) -> int:
    """The strength of any row, or 0 if it is no hand. Most that come here are flushes."""
    hand = NO_CARDS
    for place in range(size):
        hand |= _CARD_OR_NONE[cards[uint64(row * size + place)]]
    if count_bits(hand) != size:
        return 0
    key = key_of(hand)
    return key >> 32 or unsuited_strength(key)


def count_all(size: int) -> Integers:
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


@vectorised
def _number_hands(cards: Any, size: Any, numbers: Any) -> Any:
    """Fill in `numbers` for _LANES hands. Returns the mask of those with a flush or a wrong card.

    A hand's number is its place among all choices of ranks, by the combinatorial number system:
    sort the ranks, and add up one binomial coefficient for each.
    """
    hand = _columns(cards, size)
    for low, high in _SORTING_NETWORK:
        if high < size:
            pair = hand[low], hand[high]
            hand[low], hand[high] = np.minimum(*pair), np.maximum(*pair)

    unusual = hand[-1] >= DECK
    for card, next_card in itertools.pairwise(hand):
        unusual = unusual | (card == next_card)
    minors, majors = (
        sum((look_up(counter, card) for card in hand), _THREE_OF_EACH) for counter in _SUIT_COUNTERS
    )
    unusual = unusual | ((minors | majors) & _TOP_BITS != 0)

    total: Any = 0
    for card, terms in zip(hand, _BINOMIALS, strict=False):
        rank = card >> 2
        low_and_high_bytes = _zipped(look_up(terms % 256, rank), look_up(terms // 256, rank))
        total = total + joined(*low_and_high_bytes).view(np.uint16)
    numbers[:_LANES] = total[np.r_[0:8, 16:24, 8:16, 24:32]]  # `_zipped` swapped these quarters
    return mask_of(unusual)


def _columns(cards: Any, size: int) -> list[Any]:
    """The hands' first cards, their second cards, and so on: a transposition by zipping."""
    half = _LANES // 2
    two_hands = np.arange(8).repeat(2) + np.tile([0, size], 8)
    parts = []
    for row in range(0, half, 2):
        loads = (cards[size * first : size * first + 16] for first in (row, row + half))
        parts.append(joined(*loads)[np.r_[two_hands, two_hands + 16]])
    for dtype in (np.uint16, np.uint32, np.uint64):
        wider = [part.view(dtype) for part in parts]
        lows, highs = zip(*map(_zipped, wider[::2], wider[1::2]), strict=True)
        parts = [*lows, *highs]
    return [parts[place].view(np.uint8) for place in (0, 4, 2, 6, 1, 5, 3, 7)[:size]]


def _zipped(first: Any, second: Any) -> tuple[Any, Any]:
    """Elements of each in turn: (from their first and third quarters, from the other two).

    AVX2 does each of these in one instruction, as nothing crosses the middle of a register.
    """
    both = joined(first, second)
    quarters = np.arange(len(both)).reshape(2, -1).T.reshape(4, -1)
    return both[quarters[::2].ravel()], both[quarters[1::2].ravel()]
