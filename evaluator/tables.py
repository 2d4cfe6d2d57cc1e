"""Builds the ranking tables, and keeps them in the cache folder.

Without a flush, a hand's strength depends only on how many cards it has of each rank. A *key*
holds those counts as two numbers in base 5, for the seven low ranks and the six high ones, so the
key of a hand is the sum of the keys of its cards. Each high half owns a row of STRENGTHS. Low
halves are numbered fewest cards first, so a row is just long enough for those that can join it.
"""

import functools
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Integers
from evaluator.jit.stored import stored_tables

LOW_RANKS, HIGH_RANKS = 7, 6
LOW_BITS = 17
LOW_HALF = (1 << LOW_BITS) - 1
RANK_KEYS = np.array(
    [5**rank for rank in range(LOW_RANKS)] + [5**rank << LOW_BITS for rank in range(HIGH_RANKS)],
    dtype=np.int64,
)

_LAYOUT = np.dtype(
    [
        # By the 13 bits of one suit: its key, and above bit 32 the strength of its flush, if any.
        ("suit_keys", np.int64, 1 << 13),
        ("rows", np.uint32, 5**HIGH_RANKS),
        ("columns", np.uint16, 5**LOW_RANKS),
        # There are 76,155 ways to hold up to seven cards, counting ranks alone.
        ("strengths", np.int16, 76_155),
    ]
)


@functools.cache
def five_card_hands() -> list[tuple[tuple[int, ...], bool]]:
    """Each of the 7,462 distinct hands, worst first: its ranks by weight, and whether a flush."""
    straights = [(3, 2, 1, 0, 12)] + [tuple(range(top, top - 5, -1)) for top in range(4, 13)]
    runs = {frozenset(ranks) for ranks in straights}
    unpaired = [ranks for ranks in _choose(5) if frozenset(ranks) not in runs]

    def matched(
        size: int, groups: int, kickers: int, kicker_size: int = 1
    ) -> list[tuple[int, ...]]:
        return [
            tuple(sorted(made * size, reverse=True)) + rest * kicker_size
            for made in _choose(groups)
            for rest in _choose(kickers, without=made)
        ]

    categories = (
        (unpaired, False),
        (matched(2, groups=1, kickers=3), False),
        (matched(2, groups=2, kickers=1), False),
        (matched(3, groups=1, kickers=2), False),
        (straights, False),
        (unpaired, True),
        (matched(3, groups=1, kickers=1, kicker_size=2), False),
        (matched(4, groups=1, kickers=1), False),
        (straights, True),
    )
    return [(ranks, flush) for hands, flush in categories for ranks in hands]


def _choose(count: int, without: tuple[int, ...] = ()) -> list[tuple[int, ...]]:
    return sorted(combinations([rank for rank in range(12, -1, -1) if rank not in without], count))


def _digits(base: int, places: int) -> Integers:
    """Every number of so many places, as a row of digits, lowest first."""
    return np.arange(base**places)[:, None] // base ** np.arange(places) % base


def _slots(rows: NDArray[np.uint32], columns: NDArray[np.uint16], keys: Integers) -> Integers:
    return np.asarray(rows[keys >> LOW_BITS] + columns[keys & LOW_HALF], np.int64)


def row_starts(most_cards: int) -> Integers:
    """Where each high half's row starts, in a table for hands of up to so many cards."""
    fitting = np.bincount(_digits(5, LOW_RANKS).sum(axis=1)).cumsum()
    room = most_cards - _digits(5, HIGH_RANKS).sum(axis=1)
    lengths = np.where(room >= 0, fitting[np.maximum(room, 0)], 0)
    return np.asarray(lengths.cumsum() - lengths, np.int64)


def _fill(tables: Any) -> None:
    rows, columns, strengths = tables["rows"], tables["columns"], tables["strengths"]
    low_cards = _digits(5, LOW_RANKS).sum(axis=1)
    fitting = np.count_nonzero(low_cards <= 7)
    columns[np.argsort(low_cards, kind="stable")[:fitting]] = np.arange(fitting)
    rows[:] = row_starts(7)

    slots = functools.partial(_slots, rows, columns)
    ranks, is_flush = map(np.array, zip(*five_card_hands(), strict=True))
    strength = np.arange(1, len(ranks) + 1)
    keys = RANK_KEYS[ranks[~is_flush]].sum(axis=1)
    strengths[slots(keys)] = strength[~is_flush]
    flushes = np.zeros(1 << 13, np.int64)
    flushes[(1 << ranks[is_flush]).sum(axis=1)] = strength[is_flush]

    # A hand of six or seven cards is as strong as the best hand that it holds with one card fewer.
    for _ in (6, 7):
        larger = []
        for rank, rank_key in enumerate(RANK_KEYS):
            half = keys & LOW_HALF if rank < LOW_RANKS else keys
            smaller = keys[half // rank_key % 5 < 4]
            larger.append(smaller + rank_key)
            np.maximum.at(strengths, slots(larger[-1]), strengths[slots(smaller)])
        keys = np.unique(np.concatenate(larger))
    suits = np.arange(1 << 13)
    for rank in range(13):
        flushes = np.maximum(flushes, flushes[suits & ~(1 << rank)])
    tables["suit_keys"] = _digits(2, 13) @ RANK_KEYS + (flushes << 32)


_tables = stored_tables("ranking", _LAYOUT, _fill)
SUIT_KEYS: Integers = _tables["suit_keys"]
ROWS: NDArray[np.uint32] = _tables["rows"]
COLUMNS: NDArray[np.uint16] = _tables["columns"]
STRENGTHS: NDArray[np.int16] = _tables["strengths"]
slots_of = functools.partial(_slots, ROWS, COLUMNS)
