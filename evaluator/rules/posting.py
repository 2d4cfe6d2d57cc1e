"""Forced bets: who posts what before the cards are dealt."""

from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, next_seat
from evaluator.rules.betting import open_round, take, wager
from evaluator.rules.hand import NO_SEAT, Hand
from evaluator.rules.stakes import Stakes


@inline
def set_stakes(hand: Hand, small_blind: int, big_blind: int, ante: int) -> None:
    hand.small_blind = small_blind
    hand.big_blind = big_blind
    hand.ante = ante
    hand.min_bet = big_blind if big_blind else ante


def use_stakes(hand: Hand, stakes: Stakes) -> None:
    """From Python."""
    set_stakes(hand, stakes.small_blind, stakes.big_blind, stakes.ante)
    hand.big_blind_ante = stakes.big_blind_ante


@inline
def place_button(hand: Hand, button: int) -> None:
    """Put the blinds left of the button; heads-up, the button posts the small one."""
    heads_up = count_bits(hand.dealt) == 2
    hand.button = button
    hand.small_blind_seat = button if heads_up else next_seat(hand.dealt, button)
    hand.big_blind_seat = next_seat(hand.dealt, hand.small_blind_seat)


@inline
def post_ante(hand: Hand, seat: int, chips: int) -> None:
    """An ante that others must match: a player short of it wins only their share."""
    hand.paid[seat] += take(hand, seat, chips)


@inline
def post_dead_ante(hand: Hand, seat: int, chips: int) -> None:
    """An ante that any stack can win whole."""
    hand.dead_money += take(hand, seat, chips)


@inline
def post_forced_bets(hand: Hand) -> None:
    """Antes come before the blinds, but a big-blind ante after. A call costs the full big blind
    even when its seat is short."""
    if hand.ante and not hand.big_blind_ante:
        for seat in each(hand.dealt):
            post_ante(hand, seat, hand.ante)
    if hand.small_blind_seat != NO_SEAT:
        wager(hand, hand.small_blind_seat, hand.small_blind)
    wager(hand, hand.big_blind_seat, hand.big_blind)
    if hand.big_blind_ante:
        post_dead_ante(hand, hand.big_blind_seat, hand.ante)
    open_round(hand, hand.big_blind, hand.big_blind_seat if hand.big_blind else hand.button)
