"""The showdown: ranking the hands, and paying the main pot and the side pots."""

from evaluator.intrinsics import count_bits, lowest_bit
from evaluator.jit import inline
from evaluator.ranking import NO_CARDS, strength, with_card
from harness.masks import each, next_seat, only, several
from harness.table import NEVER, Table


@inline
def settle(table: Table) -> None:
    """Pay out the pot. Chips that nobody matched form a last side pot, and so go back."""
    if not several(table.live):
        table.stack[lowest_bit(table.live)] += table.pot
        return
    _rank_hands(table)
    pay_pots(table)


@inline
def pay_pots(table: Table) -> None:
    """Give each pot to the greatest `strength` among the live seats that are in it."""
    contenders, paid_out = table.live, 0
    while contenders:
        chips_so_far, deeper = next_pot(table, contenders)
        _split(table, chips_so_far - paid_out, _best_hands(table, contenders))
        contenders, paid_out = deeper, chips_so_far


@inline
def next_pot(table: Table, contenders: int) -> tuple[int, int]:
    """(the chips that the shortest of `contenders` can win, those who have paid more)."""
    cap = NEVER
    for seat in each(contenders):
        cap = min(cap, table.paid[seat])
    deeper = 0
    for seat in each(contenders):
        deeper |= (table.paid[seat] > cap) << seat
    if not deeper:
        return table.pot, 0
    chips = table.dead_money
    for seat in each(table.dealt):
        chips += min(cap, table.paid[seat])
    return chips, deeper


@inline
def _rank_hands(table: Table) -> None:
    board = NO_CARDS
    for place in range(5):
        board = with_card(board, table.board[place])
    for seat in each(table.live):
        hand = with_card(with_card(board, table.hole[seat, 0]), table.hole[seat, 1])
        table.strength[seat] = strength(hand)


@inline
def _best_hands(table: Table, contenders: int) -> int:
    best = 0
    for seat in each(contenders):
        best = max(best, table.strength[seat])
    winners = 0
    for seat in each(contenders):
        winners |= (table.strength[seat] == best) << seat
    return winners


@inline
def _split(table: Table, chips: int, winners: int) -> None:
    """Odd chips go one each, from the button's left."""
    if not several(winners):
        table.stack[lowest_bit(winners)] += chips
        return
    share, odd_chips = divmod(chips, count_bits(winners))
    seat = table.button
    while winners:
        seat = next_seat(winners, seat)
        winners &= ~only(seat)
        table.stack[seat] += share + (odd_chips > 0)
        odd_chips -= 1
