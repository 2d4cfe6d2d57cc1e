"""The luck that comes between bets: of a flop, turn or river, and of a draw from a mix.

A board has three values. Equity is each hand's share of the pot as it stands. The other two guess
at the bets to come, from the made hands: a cooler is a good hand behind a better one, and a lead is
by how much the best hand looks better than the rest.
"""

import functools
import math
from typing import Any

import numpy as np
from numpy import int16, uint16, uint64

from evaluator.jit.intrinsics import count_bits, highest_bit, lowest_bit, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.linked import linked
from evaluator.jit.masks import each, only
from evaluator.jit.vectors import vectorised, where
from evaluator.ranking import Category, ranks_of
from evaluator.rules.actions import FOLD, RAISE, Turn, amount_of, kind_of
from evaluator.rules.hand import FLOP, MAX_ACTIONS, PREFLOP, Hand
from evaluator.rules.replay import next_turn, play_turn, rewind
from evaluator.showdowns import CATEGORY_SHIFT, LANES, orders_of, suits_of
from harness.engine.table import Table
from harness.strategy.choosing import board_of
from tournaments.contests.luck import terms
from tournaments.contests.luck.shares import draw_boards, find_shares
from tournaments.contests.luck.terms import Luck, open_term, start_sampling

_FEWEST_SAMPLES, _MOST_SAMPLES = 6, 48
_TRIPS, _STRAIGHT, _FLUSH = map(int, (Category.TRIPS, Category.STRAIGHT, Category.FLUSH))

# Rounded from least squares over pairings of the built-in bots. A game refits their scale.
_COOLER_BY_STREET = np.array([0.0, 2.5, 1.1, 0.7])
_LEAD_BY_STREET = np.array([0.0, 0.8, 0.55, 0.4])
_PAIR_BY_OVERCARDS = np.array([0.9, 0.7, 0.5, 0.3, 0.2, 0.15])
_BY_LONGEST_SUIT = np.array([1.0, 1.0, 1.0, 0.85, 0.55, 0.3])

_MIX_PURPOSE = 4
_MIX_SAMPLES = 8
# Where the terms stop must not depend on what happened later, so it is the same for every hand.
_MOST_TURNS = MAX_ACTIONS // 2


def _qualities() -> Any:
    """From 0 to 1, how good a made hand looks to its holder, by the four parts of its grade.

    `big` is 1 for two pair with both hole cards, and 2 for a better hand of the holder's own.
    """
    longest_suit, big, overcards, kicker = np.ogrid[:4, :3, :8, :16]
    pair = np.pad(_PAIR_BY_OVERCARDS, (0, 2))[overcards] + 0.01 * kicker
    quality = np.maximum((big > 0) * (0.92 + 0.08 * (big > 1)), pair)
    return (quality * _BY_LONGEST_SUIT[2 + longest_suit]).ravel()


_QUALITY = linked("quality", _qualities())
_NO_PAIR = uint16(7 << 4)  # more overcards than a pair can have


@vectorised
def _grade(boards: Any, hole: Any, high: Any, low: Any, orders: Any, grades: Any) -> None:
    """Set the order of a hand with these two ranks on each board, and its place in _QUALITY."""
    orders[:LANES] = order = orders_of(suits_of(boards[:LANES] | hole))
    category, suits = (order >> CATEGORY_SHIFT).astype(int16), suits_of(boards[:LANES])
    on_board = suits[0] | suits[1] | suits[2] | suits[3]
    high, low = high.astype(uint16), low.astype(uint16)
    high_hits, low_hits = on_board >> high & 1 != 0, on_board >> low & 1 != 0
    paired, both = high_hits | low_hits | (high == low), high_hits & low_hits & (high != low)

    overcards = np.bitwise_count(where(high_hits, on_board >> high, on_board >> low))
    kicker = where(high_hits, low, high) * (high_hits ^ low_hits)
    pair = where(paired, overcards.astype(uint16) << 4 | kicker, _NO_PAIR)
    trips_or_better = category >= _TRIPS
    big = (category >= _STRAIGHT) | both | paired & trips_or_better
    longest = functools.reduce(np.maximum, (np.bitwise_count(it).astype(uint16) for it in suits), 2)
    level = 3 * (longest - 2) * (category < _FLUSH) + big + (big & trips_or_better)
    grades[:LANES] = level << 7 | pair


@inline
def _add_made_hands(
    luck: Luck, live: int, boards: Any, samples: int, cooler: float, lead: float
) -> None:
    """Add the values of the first board, less the mean of those of the samples that follow it."""
    weight, sample_weight = 1.0, -1 / samples
    for start in range(0, samples + 1, LANES):
        for seat in each(live):
            hole = luck.holes[seat]
            high, low = highest_bit(ranks_of(hole)), lowest_bit(ranks_of(hole))
            _grade(boards[start:], hole, high, low, luck.orders[seat], luck.grades[seat])
        for lane in range(min(LANES, samples + 1 - start)):
            if count_bits(live) == 2:
                _add_two_hands(luck, live, lane, weight * cooler, weight * lead)
            else:
                _add_any_hands(luck, live, lane, weight * cooler, weight * lead)
            weight = sample_weight


@inline
def _add_any_hands(luck: Luck, live: int, lane: int, cooler: float, lead: float) -> None:
    best = leader = 0
    for seat in each(live):
        held = int(luck.orders[seat, lane])
        leader, best = seat if held > best else leader, max(best, held)
    better = _QUALITY[luck.grades[leader, lane]]
    for seat in each(live & ~(1 << leader)):
        behind, good = luck.orders[seat, lane] < best, _QUALITY[luck.grades[seat, lane]]
        for kind, chips in (
            (terms.COOLERS, cooler * good * good * good * better),
            (terms.LEADS, lead * (better - good)),
        ):
            luck.terms[kind, seat] -= chips * behind
            luck.terms[kind, leader] += chips * behind


@inline
def _add_two_hands(luck: Luck, live: int, lane: int, cooler: float, lead: float) -> None:
    """`_add_any_hands` for the usual case, without a branch."""
    first, last = lowest_bit(live), highest_bit(live)
    one, other = luck.orders[first, lane], luck.orders[last, lane]
    grade, other_grade = luck.grades[first, lane], luck.grades[last, lane]
    swap = (grade ^ other_grade) * (one < other)
    better, good = _QUALITY[uint64(grade ^ swap)], _QUALITY[uint64(other_grade ^ swap)]
    side = float((one > other) - (one < other))
    coolers, leads = cooler * good * good * good * better * side, lead * (better - good) * side
    luck.terms[terms.COOLERS, first] += coolers
    luck.terms[terms.COOLERS, last] -= coolers
    luck.terms[terms.LEADS, first] += leads
    luck.terms[terms.LEADS, last] -= leads


@kernel
def add_board_terms(
    hand: Hand, luck: Luck, street: int, live: int, pot: int, big_pot: float, known: bool
) -> None:
    """`big_pot` is what large pots come to. If `known`, `luck.equity` is the last street's."""
    samples = min(_FEWEST_SAMPLES + pot // (2 * hand.min_bet), _MOST_SAMPLES)
    before, after = board_of(hand.board, street - 1), board_of(hand.board, street)
    for kind in range(terms.EQUITY, terms.LEADS + 1):
        open_term(hand, luck, kind)
    start_sampling(hand, luck, street)
    if not known:
        find_shares(hand, luck, live, before, 2 * samples)
        for seat in each(live):
            luck.equity[seat] = luck.shares[seat]
    find_shares(hand, luck, live, after, 2 * samples)
    for seat in each(live):
        luck.terms[terms.EQUITY, seat] += pot * (luck.shares[seat] - luck.equity[seat])
        luck.equity[seat] = luck.shares[seat]

    to_come = min(big_pot, 2.0 * hand.starting_stack[0]) - pot
    if to_come > 0:
        cooler = math.sqrt(pot * to_come) * _COOLER_BY_STREET[street] / (count_bits(live) - 1)
        lead = min(pot, to_come) * _LEAD_BY_STREET[street] / (count_bits(live) - 1)
        boards = scratch()
        boards[0] = after
        draw_boards(luck, before, street + 2, boards[1:], samples)
        _add_made_hands(luck, live, boards, samples, cooler, lead)


@inline
def _add_mix_terms(table: Table, past: Hand, luck: Luck, turn: Turn, first: int) -> int:
    """The luck of a draw from a declared mix, which starts at `first`. Returns where it ends.

    `past` is the hand just before `turn`. An action is valued as though the hand were then checked
    down. A raise is valued as called and as not, and the two weights learn how often each happens.
    """
    hand = table.hand
    seat, others = turn.seat, past.live & ~only(turn.seat)
    # By how much the action taken outdid the mix: in staying, in raising and in chips raised.
    stays, raises = 1.0 * (turn.kind != FOLD), 1.0 * (turn.kind == RAISE)
    raised = raises * (turn.amount - past.high_bet)
    end = first
    while end < table.declared_count and table.declared_turn[end] == table.declared_turn[first]:
        action, chance = table.declared_action[end], table.declared_chance[end]
        stays -= chance * (kind_of(action) != FOLD)
        if kind_of(action) == RAISE:
            raises -= chance
            raised -= chance * (amount_of(action) - past.high_bet)
        end += 1

    start_sampling(hand, luck, _MIX_PURPOSE + turn.street)
    find_shares(hand, luck, past.live, board_of(hand.board, turn.street), _MIX_SAMPLES)
    share, opponents = luck.shares[seat], count_bits(others)
    pot = past.pot + past.to_call
    for term, gain in (
        (terms.STAYING, stays * (share * pot - past.to_call)),
        (terms.CALLED, raised * (share * (opponents + 1) - 1) / opponents),
        (terms.UNCALLED, raises * (1 - share) * pot),
    ):
        open_term(hand, luck, term)
        luck.terms[term, seat] += gain
        for other in each(others):
            luck.terms[term, other] -= gain / opponents
    return end


@kernel
def add_later_terms(table: Table, past: Hand, luck: Luck, big_pot: float) -> tuple[int, int]:
    """Add the terms of the board and the mixes. `past` is scratch, in which the hand is replayed.

    Returns who was live, and the pot, when the first round of betting ended.
    """
    hand = table.hand
    rewind(past, hand)
    street, mix, flop_pot, flop_live = PREFLOP, 0, hand.pot, hand.live
    valued = 0  # who was live when the last street came
    turns = table.first_actions[:] if hand.actions_dropped else hand.actions[:]
    for number in range(min(hand.actions_dropped + hand.action_count, _MOST_TURNS)):
        turn = next_turn(past, turns)
        if past.street != street:
            street = past.street
            if street == FLOP:
                flop_pot, flop_live = past.pot, past.live
            add_board_terms(hand, luck, street, past.live, past.pot, big_pot, valued == past.live)
            valued = past.live
        if luck.counts_mixes and mix < table.declared_count and table.declared_turn[mix] == number:
            mix = _add_mix_terms(table, past, luck, turn, mix)
        play_turn(past, turn)
    return flop_live, flop_pot
