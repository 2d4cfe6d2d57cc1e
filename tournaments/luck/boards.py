"""The luck of a flop, turn or river that has betting to come.

There are three values. Equity is each hand's share of the pot as it stands. The other two guess at
the bets to come, from the made hands: a cooler is a good hand behind a better one, and a lead is
by how much the best hand looks better than the rest.
"""

import math

import numpy as np

from evaluator.ranking import Category, category_of, strength, suited_ranks
from evaluator.support.intrinsics import count_bits, highest_bit
from evaluator.support.jit import inline, kernel
from evaluator.support.masks import each
from harness.rules.hand import Hand
from tournaments.luck import terms
from tournaments.luck.shares import find_shares, with_random_cards
from tournaments.luck.terms import Luck, board_on, open_term, start_sampling

_FEWEST_SAMPLES, _MOST_SAMPLES = 6, 48
_TRIPS, _STRAIGHT, _FLUSH = map(int, (Category.TRIPS, Category.STRAIGHT, Category.FLUSH))

# Rounded from least squares over pairings of the built-in bots. A game refits their scale.
_COOLER_BY_STREET = np.array([0.0, 2.5, 1.1, 0.7])
_LEAD_BY_STREET = np.array([0.0, 0.8, 0.55, 0.4])
_PAIR_BY_OVERCARDS = np.array([0.9, 0.7, 0.5, 0.3, 0.2, 0.15])
_BY_LONGEST_SUIT = np.array([1.0, 1.0, 1.0, 0.85, 0.55, 0.3])


@inline
def _ranks(cards: int) -> int:
    return suited_ranks(cards | cards >> 16 | cards >> 32 | cards >> 48, 0)


@inline
def _quality(hole: int, board: int, held: int) -> float:
    """From 0 to 1, how good a made hand looks to its holder."""
    ranks, board_ranks, category = _ranks(hole), _ranks(board), category_of(held)
    paired = ranks & (board_ranks | -(count_bits(ranks) == 1))
    pair = _PAIR_BY_OVERCARDS[count_bits(board_ranks >> highest_bit(paired | 1))]
    pair += 0.01 * highest_bit(ranks & ~paired | 1) * (paired & board_ranks != 0)
    big = (category >= _STRAIGHT) | (count_bits(paired) + (category >= _TRIPS) >= 2)
    quality = max(big * (0.92 + 0.08 * (category >= _TRIPS)), float(pair) * (paired != 0))
    return quality * (1.0 if category >= _FLUSH else _BY_LONGEST_SUIT[_longest_suit(board)])


@inline
def _longest_suit(board: int) -> int:
    longest = 0
    for suit in range(4):
        longest = max(longest, count_bits(suited_ranks(board, suit)))
    return longest


@inline
def _add_made_hands(luck: Luck, live: int, board: int, cooler: float, lead: float) -> None:
    best = leader = 0
    for seat in each(live):
        luck.strength[seat] = held = strength(luck.holes[seat] | board)
        luck.quality[seat] = _quality(luck.holes[seat], board, held)
        leader, best = seat if held > best else leader, max(best, held)
    for seat in each(live):
        behind = luck.strength[seat] < best
        good, better = luck.quality[seat], luck.quality[leader]
        for kind, chips in (
            (terms.COOLERS, cooler * good * good * good * better),
            (terms.LEADS, lead * (better - good)),
        ):
            luck.terms[kind, seat] -= chips * behind
            luck.terms[kind, leader] += chips * behind


@kernel
def add_board_terms(
    hand: Hand, luck: Luck, street: int, live: int, pot: int, big_pot: float, known: bool
) -> None:
    """`big_pot` is what large pots come to. If `known`, `luck.equity` is the last street's."""
    samples = min(_FEWEST_SAMPLES + pot // (2 * hand.min_bet), _MOST_SAMPLES)
    before, after = board_on(hand, street - 1), board_on(hand, street)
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
        for sample in range(samples + 1):
            board = with_random_cards(luck, before if sample else after, street + 2)
            weight = -1 / samples if sample else 1.0
            _add_made_hands(luck, live, board, weight * cooler, weight * lead)
