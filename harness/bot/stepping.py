"""A hand apart from any game, known by its address: starting, stepping, copying and imagining it.

Such a hand is over once nobody is `waiting`.
"""

from typing import Any

from numpy import float64, uint64

from evaluator.cards import COMBINATIONS
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, only
from evaluator.jit.records import address_of, copy_bytes, offset
from evaluator.jit.streams import STEP, scrambled
from evaluator.rules.actions import SHORT, amount_of, kind_of
from evaluator.rules.betting import apply_action, give_turn, is_legal, nearest_legal
from evaluator.rules.chance import uniform
from evaluator.rules.dealing import draw, new_deck, take_out
from evaluator.rules.hand import PUBLIC_AT, Hand, copy_hand, hand_at, public_size
from evaluator.rules.streets import advance, start_hand
from harness.bot.ranges import deal_from_ranges, rivals_of, seen_cards, weigh_ranges

_STREAM_AT = offset(Hand, "own_stream")


@kernel
def _go_on(hand: Hand) -> None:
    if advance(hand):
        give_turn(hand)
    else:
        hand.waiting = 0


@kernel
def start(address: int, deal_key: int) -> None:
    start_hand(hand_at(address), uint64(deal_key))
    _go_on(hand_at(address))


@kernel
def step(address: int, code: int) -> bool:
    """Play exactly this action. If that is illegal, nothing changes and the answer is False."""
    hand, kind, amount = hand_at(address), kind_of(code), amount_of(code)
    if not hand.waiting or code & SHORT or not is_legal(hand, kind, amount):
        return False
    apply_action(hand, hand.seat, kind, amount)
    _go_on(hand)
    return True


@kernel
def step_nearest(address: int, code: int) -> None:
    """Play what a game would make of this reply."""
    hand = hand_at(address)
    kind, amount = nearest_legal(hand, code)
    apply_action(hand, hand.seat, kind, amount)
    _go_on(hand)


@kernel
def copy(target: int, source: int) -> None:
    copy_hand(hand_at(target), hand_at(source))
    hand_at(target).dice = target + _STREAM_AT


@inline
def next_of(dice: int) -> float:
    """The next number of the stream at this address."""
    owner = hand_at(dice - _STREAM_AT)
    owner.own_stream += STEP
    return uniform(owner.own_stream)


@kernel
def roll(dice: int) -> float:
    return next_of(dice)


@kernel
def imagine(target: int, seen: int, payouts: int, number: float, rows: Any) -> None:
    """Make `target` a hand that agrees with the public part of `seen`, which is all that is read.

    `number` seeds it. `rows` are the rivals' ranges, or None.
    """
    hand = hand_at(target)
    copy_bytes(target + PUBLIC_AT, seen + PUBLIC_AT, public_size(hand_at(seen)))
    stream = scrambled(uint64(number * 2.0**53))
    hand.own_stream, hand.dice = scrambled(stream), address_of(hand) + _STREAM_AT
    hand.stacked, hand.payouts, hand.dead_money = 0, payouts, hand.pot
    for seat in each(hand.dealt):
        hand.dead_money -= hand.paid[seat]
    hand.hole[hand.seat, 0], hand.hole[hand.seat, 1] = hand.first_card, hand.second_card
    known = only(hand.seat)
    if rows is not None:
        stream, known = _hold_from_ranges(hand, rows, stream), hand.live
    _deal_the_rest(hand, known, stream)


@inline
def _hold_from_ranges(hand: Hand, rows: Any, stream: Any) -> Any:
    (hole, board), room, held = seen_cards(hand), scratch().view(float64), scratch()
    weigh_ranges(hand, rows, hole | board, room)
    stream = deal_from_ranges(hand, rows, hole | board, room, stream, held)
    for seat in each(rivals_of(hand)):
        for place in range(2):
            hand.hole[seat, place] = COMBINATIONS[held[seat], place]
    return stream


@inline
def _deal_the_rest(hand: Hand, known: int, stream: Any) -> None:
    """Give cards to the seats not `known`, and leave the deck ready for the board to come."""
    new_deck(hand, stream)
    top = 0
    for seat in each(known):
        take_out(hand, hand.hole[seat, 0], top)
        take_out(hand, hand.hole[seat, 1], top + 1)
        top += 2
    for place in range(hand.board_size):
        take_out(hand, hand.board[place], top)
        top += 1
    for seat in each(hand.dealt & ~known):
        stream, hand.hole[seat, 0] = draw(hand, stream, top)
        stream, hand.hole[seat, 1] = draw(hand, stream, top + 1)
        top += 2
    hand.deal_stream, hand.first_board_card = stream, 2 * count_bits(hand.dealt)
