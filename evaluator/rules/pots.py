"""The showdown: ranking the hands, and paying the main pot and the side pots."""

from typing import Any, NamedTuple

from evaluator.jit.intrinsics import count_bits, lowest_bit
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, next_seat, only, several
from evaluator.ranking import NO_CARDS, strength, with_card
from evaluator.rules.hand import NEVER, Hand


class Pots(NamedTuple):
    """The fields of a `Hand` that `pay_pots` works on, for callers that have no whole hand."""

    button: int
    dealt: int
    live: int
    pot: float
    dead_money: float
    paid: Any
    strength: Any
    stack: Any


@inline
def settle(hand: Hand) -> None:
    """Pay out the pot. Chips that nobody matched form a last side pot, and so go back."""
    if not several(hand.live):
        hand.stack[lowest_bit(hand.live)] += hand.pot
        return
    rank_hands(hand)
    pay_pots(hand, True)


@inline
def pay_pots(hand: Any, whole_chips: bool) -> None:
    """Give each pot of a `Hand` or `Pots` to the greatest `strength` among the live seats in it."""
    contenders, paid_out = hand.live, 0
    while contenders:
        chips_so_far, deeper = next_pot(hand, contenders)
        _split(hand, chips_so_far - paid_out, best_hands(hand, contenders), whole_chips)
        contenders, paid_out = deeper, chips_so_far


@inline
def next_pot(hand: Hand, contenders: int) -> tuple[int, int]:
    """(the chips that the shortest of `contenders` can win, those who have paid more)."""
    cap = NEVER
    for seat in each(contenders):
        cap = min(cap, hand.paid[seat])
    deeper = 0
    for seat in each(contenders):
        deeper |= (hand.paid[seat] > cap) << seat
    if not deeper:
        return hand.pot, 0
    chips = hand.dead_money
    for seat in each(hand.dealt):
        chips += min(cap, hand.paid[seat])
    return chips, deeper


@inline
def rank_hands(hand: Hand) -> None:
    board = NO_CARDS
    for place in range(5):
        board = with_card(board, hand.board[place])
    for seat in each(hand.live):
        cards = with_card(with_card(board, hand.hole[seat, 0]), hand.hole[seat, 1])
        hand.strength[seat] = strength(cards)


@inline
def best_hands(hand: Hand, contenders: int) -> int:
    best = 0
    for seat in each(contenders):
        best = max(best, hand.strength[seat])
    winners = 0
    for seat in each(contenders):
        winners |= (hand.strength[seat] == best) << seat
    return winners


@inline
def _split(hand: Hand, chips: int, winners: int, whole_chips: bool) -> None:
    """With `whole_chips`, the odd ones go one each from the button's left."""
    if not several(winners):
        hand.stack[lowest_bit(winners)] += chips
        return
    sharing, seat = count_bits(winners), hand.button
    share, odd_chips = divmod(chips, sharing)
    while winners:
        seat = next_seat(winners, seat)
        winners &= ~only(seat)
        if whole_chips:
            hand.stack[seat] += share + (odd_chips > 0)
            odd_chips -= 1
        else:
            hand.stack[seat] += chips / sharing
