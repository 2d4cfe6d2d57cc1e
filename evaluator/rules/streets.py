"""The course of a hand, from the shuffle to the payout. Whoever drives it calls
`start_hand`, then `give_turn` and `apply_action` for as long as `advance` says so."""

from typing import Any

from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, several
from evaluator.rules.betting import open_round, someone_must_act
from evaluator.rules.dealing import deal_board, deal_hole_cards, shuffle
from evaluator.rules.hand import NO_CARD, NO_SEAT, PREFLOP, RIVER, Hand
from evaluator.rules.posting import post_forced_bets
from evaluator.rules.pots import settle


@inline
def start_hand(hand: Hand, deal_key: Any) -> None:
    """The stakes, the button, the blinds' seats and the `dealt` seats' stacks must be set."""
    shuffle(hand, deal_key)
    clear_hand(hand)
    post_forced_bets(hand)
    deal_hole_cards(hand)


@inline
def clear_hand(hand: Hand) -> None:
    hand.street = PREFLOP
    hand.pot = hand.dead_money = 0
    hand.live = hand.active = hand.dealt
    hand.aggressor = NO_SEAT
    hand.board_size = 0
    hand.action_count = hand.actions_dropped = 0
    for place in range(5):
        hand.board[place] = NO_CARD
    for seat in each(hand.dealt):
        hand.starting_stack[seat] = hand.stack[seat]
        hand.bet[seat] = hand.paid[seat] = 0


@inline
def advance(hand: Hand) -> bool:
    """Deal on until a decision is due. False once the hand is over and the pot is paid."""
    if deal_on(hand):
        return True
    settle(hand)
    return False


@inline
def deal_on(hand: Hand) -> bool:
    """`advance`, but the pot is left unpaid."""
    while not someone_must_act(hand):
        if hand.street == RIVER or not several(hand.live):
            return False
        _next_street(hand)
    return True


@inline
def _next_street(hand: Hand) -> None:
    """With nobody left to bet against, the board is run out at once."""
    hand.street = hand.street + 1 if several(hand.active) else RIVER
    deal_board(hand)
    for seat in each(hand.dealt):
        hand.bet[seat] = 0
    open_round(hand, 0, hand.button)
