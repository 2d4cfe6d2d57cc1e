"""What a point of a real hand is guessed to be worth to the blueprint's *rival*, in chips.

No guess may look at the blueprint's cards, or at any that are still to come.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy import float64, uint64

from evaluator.cards import COMBINATIONS, DECK
from evaluator.holdings import HANDS, pick, weigh
from evaluator.jit.intrinsics import lowest_bit, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import holds, several
from evaluator.jit.records import Bits64, Floats, Ints
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import CARDS, HOLES, WHOLE_DECK
from evaluator.rivals import fill_equities
from evaluator.rules.chance import below, uniform
from evaluator.rules.hand import FLOP, Hand
from harness.strategy.book import Playbook
from harness.strategy.choosing import NO_DICE, board_of, follow, player_of
from tournaments.contests.luck.aivat.terms import mean_over, mean_over_cards
from tournaments.contests.luck.aivat.values import value_at

_MOST_ACTIONS = 24  # at one decision, over the whole range
_FLOPS = 256
# The table knows the betting to come, and equity against the range knows these very cards. Their
# weights on each street are rounded from least squares over games against the built-in bots.
_OF_TABLE = np.array([0.6, 0.65, 0.45, 0.3])
_OF_EQUITY = np.array([0.7, 0.6, 0.9, 0.85])

ByHand = Annotated[Floats, HANDS]


class Scratch:
    """The working record of one hand's score."""

    seat: int  # the blueprint's
    stream: Bits64  # for sampling, which has nothing to do with the deal
    equity_street: int
    equities: ByHand  # the rival's, on that street
    weights: ByHand  # the blueprint's range
    narrowed: ByHand

    actions: Annotated[Ints, _MOST_ACTIONS]
    mixes: Annotated[Floats, _MOST_ACTIONS, HANDS]
    guesses: Annotated[Floats, _MOST_ACTIONS]

    past: Hand
    after: Hand


class Known(NamedTuple):
    """The strategy that AIVAT knows, and where it sits."""

    book: Playbook
    values: Any
    work: Any  # an array of one Scratch
    places: Any  # the blueprint's in each group, or -1


@inline
def _stake(hand: Hand) -> float:
    return float(min(hand.paid[0], hand.paid[1]) + hand.dead_money / 2)


@inline
def payoff(hand: Hand, work: Scratch, share: float) -> float:
    """For this share of the pot, which has not been paid out."""
    return (2 * share - 1) * _stake(hand) + _antes_edge(hand, work)


@inline
def _antes_edge(hand: Hand, work: Scratch) -> float:
    """A stake counts a big-blind ante as half from each."""
    return hand.dead_money / 2 * (1 if work.seat == hand.big_blind_seat else -1)


@kernel
def luck_of_holes(known: Known, hand: Hand) -> float:
    """By how much the rival's cards are worth more than most, before the first turn."""
    node, total = follow(known.book, hand, known.work[0].seat, NO_DICE)[0], 0.0
    for hole in COMBINATIONS:
        total += _from_table(known, hand, node, hand.board, hole)
    own = _from_table(known, hand, node, hand.board, hand.hole[1 - known.work[0].seat])
    return (own - total / HANDS) * _stake(hand)


@kernel
def guess_at_decision(known: Known, hand: Hand, weights: Any) -> float:
    work = known.work[0]
    node, hole = follow(known.book, hand, work.seat, NO_DICE)[0], hand.hole[1 - work.seat]
    value = _from_table(known, hand, node, hand.board, hole)
    return _blend(hand, work, value, _equity(hand, work, hand.street, weights))


@kernel
def guess_before_street(known: Known, hand: Hand, weights: Any) -> float:
    """The mean of `guess_at_decision` over what this street could have brought."""
    work, cards, street = known.work[0], scratch(), hand.street
    node, hole = follow(known.book, hand, work.seat, NO_DICE)[0], hand.hole[1 - work.seat]
    seen = CARDS[hole[0]] | CARDS[hole[1]] | board_of(hand.board, street - 1)
    room, value = scratch().view(float64), 0.0
    if street == FLOP:
        stream, total = scrambled(work.stream), weigh(weights, seen, room)
        for _ in range(_FLOPS):
            stream += STEP
            held = HOLES[pick(weights, seen, room, uniform(stream) * total)]
            stream = _deal_flop(cards, seen | held, stream)
            value += _from_table(known, hand, node, cards, hole) / _FLOPS
    else:
        for place in range(street + 1):
            cards[place] = hand.board[place]
        for card in range(DECK):
            if not CARDS[card] & seen:
                cards[street + 1] = card
                room[lowest_bit(CARDS[card])] = _from_table(known, hand, node, cards, hole)
        value = mean_over_cards(weights, HOLES, WHOLE_DECK & ~seen, room)
    return _blend(hand, work, value, _equity(hand, work, street - 1, weights))


@inline
def _from_table(known: Known, hand: Hand, node: int, cards: Any, hole: Any) -> float:
    player = player_of(hand, 1 - known.work[0].seat)
    return value_at(known.book, known.values, node, cards, hand.street, player, hole)


@inline
def _blend(hand: Hand, work: Scratch, value: float, equity: float) -> float:
    """A bet that is still to be answered counts for a part of itself."""
    stake, unmatched = _stake(hand), abs(hand.paid[0] - hand.paid[1])
    by_equity = (2 * equity - 1) * math.sqrt(stake * (stake + unmatched))
    guess = _OF_TABLE[hand.street] * value * stake + _OF_EQUITY[hand.street] * by_equity
    return float(guess + _antes_edge(hand, work))


@inline
def _deal_flop(cards: Any, gone: int, stream: Any) -> Any:
    dealt = 0
    while dealt < 3:
        stream, card = below(stream, DECK)
        if not CARDS[card] & gone:
            cards[dealt], gone, dealt = card, gone | CARDS[card], dealt + 1
    return stream


@kernel
def value_at_end(known: Known, hand: Hand, street: int, weights: Any) -> float:
    """Of a hand whose last action was on this street, against this range."""
    work = known.work[0]
    if not several(hand.live):
        return payoff(hand, work, 0.0 if holds(hand.live, work.seat) else 1.0)
    return payoff(hand, work, _equity(hand, work, street, weights))


@kernel
def _equity(hand: Hand, work: Scratch, street: int, weights: Any) -> float:
    if work.equity_street != street:
        first, second = hand.hole[1 - work.seat, 0], hand.hole[1 - work.seat, 1]
        board, stream = board_of(hand.board, street), scrambled(work.stream + uint64(1))
        fill_equities(first, second, board, stream, work.equities)
        work.equity_street = street
    return mean_over(weights, work.equities)
