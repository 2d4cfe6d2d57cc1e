"""Orders LANES hands at a time without a table, for `@vectorised` callers.

A hand's *order* is not its strength, but two orders compare as the strengths do. From the top it
has three bits of category, the ranks that are matched, and the kickers. To fit in those three bits,
a straight flush counts as quads with every rank matched.
"""

from typing import Any

import numpy as np
from numpy import uint16, uint32

from evaluator.jit.vectors import where
from evaluator.ranking import Category

LANES = 16
CATEGORY_SHIFT = 29
_LANE_NUMBERS = np.arange(LANES, dtype=np.int32)
_EVERY_RANK = 0x1FFF


def suits_of(hands: Any) -> list[Any]:
    """For each suit, the ranks that these sets of cards hold in it."""
    return [hands.view(uint16)[suit::4] for suit in range(4)]


def orders_of(suits: list[Any]) -> Any:
    """Of hands of 5 to 7 cards. Those that hold a straight or a flush can hold no full house."""
    clubs, diamonds, hearts, spades = suits
    minors, majors = clubs | diamonds, hearts | spades
    both_minors, both_majors = clubs & diamonds, hearts & spades
    twice = both_minors | both_majors | minors & majors
    thrice = both_minors & majors | both_majors & minors
    quads = both_minors & both_majors
    has_pair, has_trips, has_quads = twice != 0, thrice != 0, quads != 0
    has_two_pair = _without_lowest(twice) != 0
    has_full_house = has_trips & has_two_pair & ~has_quads

    matched = where(has_quads, quads, where(has_trips, thrice, twice))
    higher = _without_lowest(matched)
    matched = where(where(has_trips, higher, _without_lowest(higher)) != 0, higher, matched)
    kickers = where(has_full_house, twice, minors | majors) ^ matched
    category, playing = uint16(Category.HIGH_CARD), uint16(5)
    for holds, kind, kickers_playing in (
        (has_pair, Category.PAIR, 3),
        (has_trips, Category.TRIPS, 2),
        (has_two_pair, Category.TWO_PAIR, 1),
        (has_full_house, Category.FULL_HOUSE, 1),
        (has_quads, Category.QUADS, 1),
    ):
        category = where(holds, uint16(kind), category)
        playing = where(holds, uint16(kickers_playing), playing)

    flush = sum(ranks * (np.bitwise_count(ranks).astype(np.int16) > 4) for ranks in suits)
    has_flush = flush != 0
    made = where(has_flush, uint16(Category.FLUSH << 13), category << 13 | matched)
    kickers, playing = where(has_flush, flush, kickers), where(has_flush, uint16(5), playing)
    spare = (np.bitwise_count(kickers) - playing).astype(np.int16)
    for dropped in range(2):
        kickers = kickers & kickers - (spare > dropped)

    straight = _best_straight(where(has_flush, flush, minors | majors))
    run = where(
        has_flush, uint16(Category.QUADS << 13 | _EVERY_RANK), uint16(Category.STRAIGHT << 13)
    )
    made, kickers = where(straight != 0, run, made), where(straight != 0, straight, kickers)
    return made.astype(uint32) << 16 | kickers


def net_wins(first: Any, second: Any, count: Any) -> Any:
    """Of the first `count` pairs of orders, how many more the first wins than it loses."""
    results = (first > second).astype(np.int32) - (first < second)
    return (results * (count.astype(np.int32) > _LANE_NUMBERS)).sum(dtype=np.int32)


def _without_lowest(ranks: Any) -> Any:
    return ranks & ranks - 1


def _best_straight(ranks: Any) -> Any:
    """One bit, higher for a higher straight; or none."""
    line = ranks << 1 | ranks >> 12  # the ace is at both ends
    pairs = line & line >> 1
    runs = pairs & pairs >> 2 & line >> 4
    return runs & ~(runs >> 1)
