"""A betting round: whose turn it is, what they may do, and what each action does."""

from evaluator.jit.intrinsics import lowest_bit
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, holds, next_seat, only, several
from evaluator.rules.actions import (
    CALL,
    CHECK,
    FOLD,
    OPEN_FOLD,
    RAISE,
    amount_of,
    kind_of,
    pack_turn,
)
from evaluator.rules.hand import MAX_ACTIONS, Hand


@inline
def take(hand: Hand, seat: int, chips: int) -> int:
    """Move up to `chips` from a stack to the pot, and return how many there were."""
    behind: int = hand.stack[seat]
    taken = min(chips, behind)
    hand.stack[seat] = behind - taken
    hand.pot += taken
    hand.active &= ~((taken == behind) << seat)
    return taken


@inline
def wager(hand: Hand, seat: int, chips: int) -> None:
    taken = take(hand, seat, chips)
    hand.bet[seat] += taken
    hand.paid[seat] += taken


@inline
def open_round(hand: Hand, high_bet: int, after: int) -> None:
    """Start a street's betting, with the first turn going clockwise from the seat `after`."""
    hand.high_bet = high_bet
    hand.full_raise = max(hand.min_bet, high_bet)
    hand.raises = 0
    hand.acted = 0
    hand.waiting = hand.active
    hand.seat = after


@inline
def someone_must_act(hand: Hand) -> bool:
    if several(hand.active):
        return hand.waiting != 0
    if hand.active == 0 or not several(hand.live):
        return False
    # One player is left against all-ins, and need match only what was really put in.
    if hand.raises == 0:
        hand.high_bet = 0
        for seat in each(hand.live):
            hand.high_bet = max(hand.high_bet, hand.bet[seat])
    return bool(hand.bet[lowest_bit(hand.active)] < hand.high_bet)


@inline
def may_raise(hand: Hand, seat: int) -> bool:
    """A player who has acted needs a full raise behind them to raise again (TDA 47)."""
    faced: int = hand.high_bet - hand.bet[seat]
    reopened = (not holds(hand.acted, seat)) | (faced >= hand.full_raise)
    return bool(reopened & (hand.stack[seat] > faced) & several(hand.active))


@inline
def show_hole_cards(hand: Hand, seat: int) -> None:
    """Make the public part of the hand this seat's view of it."""
    hand.seat = seat
    hand.first_card = hand.hole[seat, 0]
    hand.second_card = hand.hole[seat, 1]


@inline
def give_turn(hand: Hand) -> int:
    """Pass the turn to the next seat owed one, and set out what it may do."""
    seat = next_seat(hand.waiting, hand.seat)
    show_hole_cards(hand, seat)
    hand.to_call = min(hand.high_bet - hand.bet[seat], hand.stack[seat])
    hand.can_raise = may_raise(hand, seat)
    hand.max_raise_to = hand.bet[seat] + hand.stack[seat]
    hand.min_raise_to = min(hand.high_bet + hand.full_raise, hand.max_raise_to)
    return seat


@inline
def is_legal(hand: Hand, kind: int, amount: int) -> bool:
    if kind == RAISE:
        return hand.can_raise != 0 and hand.min_raise_to <= amount <= hand.max_raise_to
    return kind == FOLD or kind == (CALL if hand.to_call else CHECK)


@inline
def nearest_legal(hand: Hand, reply: int) -> tuple[int, int]:
    kind = kind_of(reply)
    if kind == RAISE and hand.can_raise:
        return RAISE, min(max(amount_of(reply), hand.min_raise_to), hand.max_raise_to)
    if hand.to_call == 0 and reply != OPEN_FOLD:
        return CHECK, 0
    return (CALL, hand.to_call) if kind >= CALL else (FOLD, 0)


@inline
def apply_action(hand: Hand, seat: int, kind: int, amount: int) -> None:
    """Carry out a legal action. Only a raise needs its amount."""
    hand.acted |= only(seat)
    hand.waiting &= ~only(seat)
    if kind == CHECK:
        amount = 0
    elif kind == FOLD:
        amount = 0
        hand.live &= ~only(seat)
        hand.active &= ~only(seat)
    elif kind == RAISE:
        wager(hand, seat, amount - hand.bet[seat])
        hand.full_raise = max(hand.full_raise, amount - hand.high_bet)
        hand.high_bet = amount
        hand.raises += 1
        hand.aggressor = seat
        hand.waiting = hand.active & ~only(seat)
    else:
        amount = hand.to_call
        wager(hand, seat, amount)
    _remember(hand, pack_turn(hand.street, seat, kind, amount, hand.stack[seat] == 0))


@inline
def _remember(hand: Hand, turn: int) -> None:
    if hand.action_count == MAX_ACTIONS:
        half = MAX_ACTIONS // 2
        for place in range(half):
            hand.actions[place] = hand.actions[place + half]
        hand.action_count = half
        hand.actions_dropped += half
    hand.actions[hand.action_count & (MAX_ACTIONS - 1)] = turn
    hand.action_count += 1
