"""Numbers LANES hands at a time by their ranks alone, in vector instructions.

A hand's number is its place among all choices of ranks, by the combinatorial number system: sort
the ranks, and add up one binomial coefficient for each.
"""

import itertools
import math
from typing import Any

import numpy as np

from evaluator.cards import DECK
from evaluator.jit.vectors import joined, look_up, mask_of, vectorised

LANES = 32
OVERRUN = 2  # the rows beyond its own that `number_hands` may read

# For seven cards. Without its highest places it sorts fewer.
_SORTING_NETWORK = (
    *((0, 6), (2, 3), (4, 5), (0, 2), (1, 4), (3, 6), (0, 1), (2, 5)),
    *((3, 4), (1, 2), (4, 6), (2, 3), (4, 5), (1, 2), (3, 4), (5, 6)),
)
_BINOMIALS = np.array([[math.comb(rank + n, n + 1) for rank in range(16)] for n in range(7)])
# Two bytes count the suits, in four bits each. From three, a fifth card sets the top bit.
_SUIT_COUNTERS = np.tile([[0x01, 0x10, 0, 0], [0, 0, 0x01, 0x10]], 4)
_THREE_OF_EACH, _TOP_BITS = 0x33, 0x88


@vectorised
def number_hands(cards: Any, size: Any, numbers: Any) -> Any:
    """Fill in `numbers`, and return the mask of the hands that have a flush or a wrong card."""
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
    numbers[:LANES] = total[np.r_[0:8, 16:24, 8:16, 24:32]]  # `_zipped` swapped these quarters
    return mask_of(unusual)


def _columns(cards: Any, size: int) -> list[Any]:
    """The hands' first cards, their second cards, and so on: a transposition by zipping."""
    half = LANES // 2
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
