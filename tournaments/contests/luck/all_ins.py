"""An all-in is paid what its cards can expect of each pot."""

from typing import Annotated, Any

import numpy as np
from numpy import uint64

from evaluator.equities.runouts import pot_shares
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, several
from evaluator.jit.records import Ints
from evaluator.jit.streams import scrambled
from evaluator.ranking import NO_CARDS, suited_ranks
from evaluator.rules.actions import unpack_turn
from evaluator.rules.hand import MAX_SEATS, PREFLOP, RIVER, Hand
from evaluator.rules.pots import best_hands, next_pot
from harness.strategy.choosing import board_of
from tournaments.contests.luck.shares import EVERY_BOARD, find_shares
from tournaments.contests.luck.terms import CHIPS, Luck, Shares, start_sampling

_PURPOSE = 15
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
        is_level = values[other] == values[member]
        rank += other < member if is_level else values[other] < values[member]
    return rank


@inline
def _renamed(cards: int, marks: Any) -> int:
    renamed = NO_CARDS
    for suit in range(4):
        renamed |= suited_ranks(cards, suit) << 16 * _rank_among(marks, 0b1111, suit)
    return renamed


@inline
def find_preflop_shares(luck: Luck, cache: Any, contenders: int) -> None:
    """Set `luck.shares` exactly, before the flop at three seats or more.

    Suits and hands are put in a standard order, whether cached or not.
    """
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
    for seat in each(contenders):
        renamed[seat] = _renamed(luck.holes[seat], marks)
        digest += _mixed(renamed[seat])
    for seat in each(contenders):
        hands[_rank_among(renamed, contenders, seat)] = renamed[seat]

    slot = cache[_mixed(digest) % len(cache)]
    differences = slot.dead ^ dead
    for place in range(MAX_SEATS):
        differences |= slot.hands[place] ^ hands[place]
        slot.hands[place] = hands[place]
    if differences:
        slot.dead = dead
        pot_shares(hands, count_bits(contenders), NO_CARDS, dead, slot.shares)
    for seat in each(contenders):
        luck.shares[seat] = slot.shares[_rank_among(renamed, contenders, seat)]


@inline
def last_street_played(hand: Hand) -> int:
    """The street of the last decision. Any cards after it were run out."""
    if not hand.action_count:
        return PREFLOP
    return unpack_turn(hand.actions[hand.action_count - 1]).street


@inline
def pay_by_equity(hand: Hand, luck: Luck, street: int, cache: Any) -> None:
    """Move the chips from what the cards after `street` gave to what they give on average.

    Odd chips stay where they fell. With no `cache`, multiway preflop shares are sampled.
    """
    if street == RIVER or not several(hand.live):
        return
    start_sampling(hand, luck, _PURPOSE)
    board = board_of(hand.board, street)
    contenders, paid_out = hand.live, 0
    while several(contenders):
        if cache is not None and street == PREFLOP:
            find_preflop_shares(luck, cache, contenders)
        else:
            find_shares(hand, luck, contenders, board, EVERY_BOARD if street else luck.runouts)
        chips_so_far, deeper = next_pot(hand, contenders)
        winners = best_hands(hand, contenders)
        for seat in each(contenders):
            won = (winners >> seat & 1) / count_bits(winners)
            luck.terms[CHIPS, seat] += (chips_so_far - paid_out) * (luck.shares[seat] - won)
        contenders, paid_out = deeper, chips_so_far
