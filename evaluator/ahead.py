"""The exact share of other hands that a hand beats on a board, and its draws. Cards are sets.

Flushes aside, the order of the 91 pairs of ranks depends only on the board's ranks. A table holds
that order for every board, and one pass over a row counts the hands below ours. The hands that make
a flush are left out of that pass, and are ranked one by one if ours could beat any of them.
"""

import itertools
from typing import Any

import numpy as np
from numpy import uint64

from evaluator.jit.intrinsics import count_bits, highest_bit, lowest_bit
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.stored import stored_tables
from evaluator.jit.vectors import vectorised
from evaluator.ranking import (
    EVERY_SUIT,
    WHOLE_DECK,
    WORST_OF,
    Category,
    flush_strength,
    key_of,
    long_suit,
    ranks_of,
    strength,
)
from evaluator.tables import (
    COLUMNS,
    HIGH_RANKS,
    LOW_BITS,
    LOW_HALF,
    RANK_KEYS,
    STRENGTHS,
    row_starts,
    slots_of,
)

_PAIRS, _LANES = 91, 96
# Each lane's two ranks. The spare lanes have a rank that no card has.
_HIGH, _LOW = np.pad(np.tril_indices(13), ((0, 0), (0, _LANES - _PAIRS)), constant_values=13)
# A pair's place in a row is how many pairs are weaker, with room left for the flushes.
_FLUSH, _FULL_HOUSE, _STRAIGHT_FLUSH = 100, 101, 200
_WORST_STRAIGHT_FLUSH = WORST_OF[Category.STRAIGHT_FLUSH]

_LAYOUT = np.dtype(
    [
        # There are 8,555 ways to hold up to five cards, counting ranks alone.
        ("places", np.uint8, (8555, _LANES)),
        ("rows", np.uint16, 5**HIGH_RANKS),
    ]
)


def _fill(tables: Any) -> None:
    tables["rows"] = rows = row_starts(5)
    for size in (3, 4, 5):
        boards = np.array(list(itertools.combinations_with_replacement(range(13), size)))
        held = (boards[:, :, None] == np.arange(13)).sum(axis=1)
        held = held[held.max(axis=1) <= 4]
        keys, high, low = held @ RANK_KEYS, _HIGH[:_PAIRS], _LOW[:_PAIRS]
        possible = np.maximum(held[:, high], held[:, low]) + (high == low) < 4
        hands = keys[:, None] + RANK_KEYS[high] + RANK_KEYS[low]
        strengths = STRENGTHS[slots_of(hands * possible)]
        places = _FULL_HOUSE * (strengths >= WORST_OF[Category.FULL_HOUSE]).astype(np.uint8)
        for pair in range(_PAIRS):
            places += strengths > strengths[:, pair, None]
        tables["places"][rows[keys >> LOW_BITS] + COLUMNS[keys & LOW_HALF], :_PAIRS] = places


_PLACES, _ROWS = stored_tables("ahead", _LAYOUT, _fill).values()


@kernel
def share_beaten(hole: int, board: int) -> float:
    """Both are sets of cards, and the board has 3 to 5. Ties count as halves."""
    key, ranks = key_of(board), ranks_of(hole)
    row = _PLACES[uint64(_ROWS[uint64((key & 0xFFFFFFFF) >> LOW_BITS)] + COLUMNS[key & LOW_HALF])]
    high = highest_bit(ranks)
    place = int(row[uint64(high * (high + 1) // 2 + lowest_bit(ranks))])

    unseen, suit = WHOLE_DECK & ~(hole | board), long_suit(board, 3)
    suited, points = count_bits(board & suit), 0
    if (count_bits((hole | board) & suit) >= 5) | ((place >= _FULL_HOUSE) & (suited > 0)):
        mine = strength(hole | board)
        points = 2 * _points_against_flushes(mine, board & suit, unseen & suit, unseen & ~suit)
        place = _STRAIGHT_FLUSH if mine >= _WORST_STRAIGHT_FLUSH else max(place, _FLUSH)
    # With four of a suit on the board one more makes a flush, and with five every hand has one.
    usable = unseen & ~(suit if suited == 4 else 0) if suited < 5 else 0
    points += _points_by_ranks(row, place, usable, ranks_of(usable & suit))
    hands = count_bits(unseen) * (count_bits(unseen) - 1)
    return points / (2 * hands)


@vectorised
def _points_by_ranks(row: Any, place: Any, cards: Any, suited: Any) -> int:
    """2 for each hand of these cards that is below `place`, and 1 for each level with it.

    A hand counts in both orders, unless it is two of the suited cards, whose ranks are `suited`.
    """
    held: Any = sum(_bits(cards.view(np.uint8)[2 * suit : 2 * suit + 2]) for suit in range(4))
    in_suit = _bits(suited.view(np.uint8))
    paired = _HIGH == _LOW
    hands = held[_HIGH] * (held[_LOW] - paired) - (in_suit[_HIGH] & in_suit[_LOW] & ~paired)
    hands = hands + hands * ~paired
    theirs, mine = row[:_LANES], place.astype(np.uint8)
    points = hands * (theirs < mine) + hands * (theirs <= mine)
    total: int = (points[:32] + points[32:64] + points[64:]).sum(dtype=np.uint32)
    return total


def _bits(two_bytes: Any) -> Any:
    """A mask of ranks as 16 bytes, each 0 or 1."""
    places = np.arange(16, dtype=np.uint8)
    return (two_bytes[places // 8] & 1 << places % 8 != 0).astype(np.uint8)


@inline
def _points_against_flushes(mine: int, on_board: int, suited: int, offsuit: int) -> int:
    """As above, for the flushes, each in one order. `suited` and `offsuit` are the unseen cards."""
    ranks, later, others = ranks_of(on_board), ranks_of(suited), count_bits(offsuit)
    points = others * (others - 1) // 2 * _points(mine, flush_strength(ranks))
    for first in each(later):
        later ^= 1 << first
        points += others * _points(mine, flush_strength(ranks | 1 << first))
        for second in each(later):
            points += _points(mine, flush_strength(ranks | 1 << first | 1 << second))
    return points


@inline
def _points(mine: int, flush: int) -> int:
    return (flush > 0) * ((mine > flush) + (mine >= flush))


@kernel
def count_outs(hole: int, board: int) -> int:
    """On the flop or turn, the cards that make a straight or flush which is not the board's own.

    Six cards with a full house or quads have too few ranks for a draw, so those need no test.
    """
    held = hole | board
    ranks, suit = ranks_of(held), long_suit(held, 4)
    completing = completing_ranks(ranks)
    made = (completing & ranks != 0) | (count_bits(held & suit) > 4)
    straights = (completing & ~completing_ranks(ranks_of(board))) * EVERY_SUIT
    outs = straights | suit if hole & suit else straights & ~suit
    return 0 if made else count_bits(outs & ~held)


@inline
def completing_ranks(ranks: int) -> int:
    """The ranks, held or not, that make a straight with four of these."""
    line = ranks << 1 | ranks >> 12  # the ace is at both ends
    below, above = line << 1, line >> 1
    two_below, two_above = below & below << 1, above & above >> 1
    found = two_below & (two_below << 2 | below << 2 & above | two_above)
    found |= two_above & (two_above >> 2 | above >> 2 & below)
    return (found >> 1 | (found & 1) << 12) & 0x1FFF
