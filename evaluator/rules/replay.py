"""Playing a hand's turns again, to see it as it stood at each of them:

rewind(past, hand)
for _ in range(hand.action_count):
    turn = next_turn(past, hand.actions)  # `past` is now the decision at which it was taken
    play_turn(past, turn)  # and now the table just after it, with no new card dealt
"""

from typing import Any

from evaluator.jit.kernels import inline
from evaluator.jit.masks import each
from evaluator.rules.actions import Turn, unpack_turn
from evaluator.rules.betting import apply_action, give_turn
from evaluator.rules.hand import Hand, copy_hand
from evaluator.rules.posting import post_forced_bets
from evaluator.rules.streets import clear_hand, deal_on


@inline
def rewind(past: Hand, hand: Hand) -> None:
    """Make `past` this hand before its first turn, with the same cards to come."""
    copy_hand(past, hand)
    past.stacked = 1
    for place in range(hand.board_size):
        past.deck[hand.first_board_card + place] = hand.board[place]
    for seat in each(hand.dealt):
        past.stack[seat] = hand.starting_stack[seat]
    clear_hand(past)
    post_forced_bets(past)


@inline
def next_turn(past: Hand, turns: Any) -> Turn:
    """Deal on to the next decision, and give what `turns`, which are packed, have for it."""
    deal_on(past)
    give_turn(past)
    return unpack_turn(turns[past.action_count])


@inline
def play_turn(past: Hand, turn: Turn) -> None:
    apply_action(past, turn.seat, turn.kind, turn.amount)
