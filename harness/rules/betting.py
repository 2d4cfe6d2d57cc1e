"""A betting round: whose turn it is, what they may do, and what each action does."""

from evaluator.intrinsics import lowest_bit
from evaluator.jit import inline
from harness.actions import CALL, CHECK, FOLD, RAISE, pack_turn
from harness.masks import each, holds, next_seat, only, several
from harness.table import MAX_ACTIONS, Table


@inline
def take(table: Table, seat: int, chips: int) -> int:
    """Move up to `chips` from a stack to the pot, and return how many there were."""
    behind: int = table.stack[seat]
    taken = min(chips, behind)
    table.stack[seat] = behind - taken
    table.pot += taken
    table.active &= ~((taken == behind) << seat)
    return taken


@inline
def wager(table: Table, seat: int, chips: int) -> None:
    taken = take(table, seat, chips)
    table.bet[seat] += taken
    table.paid[seat] += taken


@inline
def open_round(table: Table, high_bet: int, after: int) -> None:
    """Start a street's betting, with the first turn going clockwise from the seat `after`."""
    table.high_bet = high_bet
    table.full_raise = max(table.min_bet, high_bet)
    table.raises = 0
    table.acted = 0
    table.waiting = table.active
    table.seat = after


@inline
def someone_must_act(table: Table) -> bool:
    if several(table.active):
        return table.waiting != 0
    if table.active == 0 or not several(table.live):
        return False
    # One player is left against all-ins, and need match only what was really put in.
    if table.raises == 0:
        table.high_bet = 0
        for seat in each(table.live):
            table.high_bet = max(table.high_bet, table.bet[seat])
    return bool(table.bet[lowest_bit(table.active)] < table.high_bet)


@inline
def may_raise(table: Table, seat: int) -> bool:
    """A player who has acted needs a full raise behind them to raise again (TDA 47)."""
    faced: int = table.high_bet - table.bet[seat]
    reopened = (not holds(table.acted, seat)) | (faced >= table.full_raise)
    return bool(reopened & (table.stack[seat] > faced) & several(table.active))


@inline
def show_hole_cards(table: Table, seat: int) -> None:
    """Make the public part of the table this seat's view of it."""
    table.seat = seat
    table.first_card = table.hole[seat, 0]
    table.second_card = table.hole[seat, 1]


@inline
def give_turn(table: Table) -> int:
    """Pass the turn to the next seat owed one, and set out what it may do."""
    seat = next_seat(table.waiting, table.seat)
    show_hole_cards(table, seat)
    table.to_call = min(table.high_bet - table.bet[seat], table.stack[seat])
    table.can_raise = may_raise(table, seat)
    table.max_raise_to = table.bet[seat] + table.stack[seat]
    table.min_raise_to = min(table.high_bet + table.full_raise, table.max_raise_to)
    return seat


@inline
def is_legal(table: Table, kind: int, amount: int) -> bool:
    if kind == RAISE:
        return table.can_raise != 0 and table.min_raise_to <= amount <= table.max_raise_to
    return kind == FOLD or kind == (CALL if table.to_call else CHECK)


@inline
def apply_action(table: Table, seat: int, kind: int, amount: int) -> None:
    """Carry out a legal action. Only a raise needs its amount."""
    table.acted |= only(seat)
    table.waiting &= ~only(seat)
    if kind == CHECK:
        amount = 0
    elif kind == FOLD:
        amount = 0
        table.live &= ~only(seat)
        table.active &= ~only(seat)
    elif kind == RAISE:
        wager(table, seat, amount - table.bet[seat])
        table.full_raise = max(table.full_raise, amount - table.high_bet)
        table.high_bet = amount
        table.raises += 1
        table.aggressor = seat
        table.waiting = table.active & ~only(seat)
    else:
        amount = table.to_call
        wager(table, seat, amount)
    _remember(table, pack_turn(table.street, seat, kind, amount, table.stack[seat] == 0))


@inline
def _remember(table: Table, turn: int) -> None:
    if table.action_count == MAX_ACTIONS:
        half = MAX_ACTIONS // 2
        for place in range(half):
            if not table.actions_dropped:
                table.first_actions[place] = table.actions[place]
            table.actions[place] = table.actions[place + half]
        table.action_count = half
        table.actions_dropped += half
    table.actions[table.action_count & (MAX_ACTIONS - 1)] = turn
    table.action_count += 1
