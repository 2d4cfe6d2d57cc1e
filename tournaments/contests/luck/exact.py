"""Exact shares before the flop at three seats or more, cached by suit isomorphism."""

from typing import Annotated, Any

import numpy as np
from numpy import uint64

from evaluator.equities.runouts import pot_shares
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each
from evaluator.jit.records import Ints
from evaluator.jit.streams import scrambled
from evaluator.ranking import NO_CARDS, suited_ranks
from evaluator.rules.hand import MAX_SEATS
from tournaments.contests.luck.terms import Luck, Shares

CACHE_SLOTS = 1 << 16


class CachedShares:
    """A slot of the cache. It holds its whole question, so a clash only costs a fresh count."""

    dead: int
    hands: Annotated[Ints, MAX_SEATS]  # in rising order, and then empty
    shares: Shares


@inline
def _mixed(bits: int) -> int:
    return int(np.int64(scrambled(uint64(bits)) >> uint64(8)))


@inline
def _rank_among(values: Any, members: int, member: int) -> int:
    rank = 0
    for other in each(members):
        rank += values[other] < values[member] or (
            values[other] == values[member] and other < member
        )
    return rank


@inline
def _renamed(cards: int, marks: Any) -> int:
    renamed = NO_CARDS
    for suit in range(4):
        renamed |= suited_ranks(cards, suit) << 16 * _rank_among(marks, 0b1111, suit)
    return renamed


@inline
def find_preflop_shares(luck: Luck, cache: Any, contenders: int) -> None:
    """Set `luck.shares`. Suits and hands are put in a standard order, whether cached or not."""
    marks, renamed, hands = scratch(), scratch(), scratch()
    dead = luck.dealt_cards
    for seat in each(contenders):
        dead &= ~luck.holes[seat]
    for suit in range(4):
        marks[suit] = _mixed(~suited_ranks(dead, suit))
        for seat in each(contenders):
            marks[suit] += _mixed(suited_ranks(luck.holes[seat], suit))
    digest = dead = _renamed(dead, marks)
    for seat in range(MAX_SEATS):
        hands[seat] = NO_CARDS
    players = 0
    for seat in each(contenders):
        renamed[seat] = _renamed(luck.holes[seat], marks)
        digest += _mixed(renamed[seat])
        players += 1
    for seat in each(contenders):
        hands[_rank_among(renamed, contenders, seat)] = renamed[seat]

    slot = cache[_mixed(digest) % len(cache)]
    differences = slot.dead ^ dead
    for place in range(MAX_SEATS):
        differences |= slot.hands[place] ^ hands[place]
        slot.hands[place] = hands[place]
    if differences:
        slot.dead = dead
        pot_shares(hands, players, NO_CARDS, dead, slot.shares)
    for seat in each(contenders):
        luck.shares[seat] = slot.shares[_rank_among(renamed, contenders, seat)]
