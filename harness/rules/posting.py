"""Forced bets: who posts what before the cards are dealt."""

from evaluator.intrinsics import count_bits
from evaluator.jit import inline
from harness.masks import each, next_seat
from harness.rules.betting import open_round, take, wager
from harness.table import NO_SEAT, Table


@inline
def set_stakes(table: Table, small_blind: int, big_blind: int, ante: int) -> None:
    table.small_blind = small_blind
    table.big_blind = big_blind
    table.ante = ante
    table.min_bet = big_blind if big_blind else ante


@inline
def place_button(table: Table, button: int) -> None:
    """Put the blinds left of the button; heads-up, the button posts the small one."""
    heads_up = count_bits(table.dealt) == 2
    table.button = button
    table.small_blind_seat = button if heads_up else next_seat(table.dealt, button)
    table.big_blind_seat = next_seat(table.dealt, table.small_blind_seat)


@inline
def post_ante(table: Table, seat: int, chips: int) -> None:
    """An ante that others must match: a player short of it wins only their share."""
    table.paid[seat] += take(table, seat, chips)


@inline
def post_dead_ante(table: Table, seat: int, chips: int) -> None:
    """An ante that any stack can win whole."""
    table.dead_money += take(table, seat, chips)


@inline
def post_forced_bets(table: Table) -> None:
    """Antes come before the blinds, but a big-blind ante after. A call costs the full big blind
    even when its seat is short."""
    if table.ante and not table.big_blind_ante:
        for seat in each(table.dealt):
            post_ante(table, seat, table.ante)
    if table.small_blind_seat != NO_SEAT:
        wager(table, table.small_blind_seat, table.small_blind)
    wager(table, table.big_blind_seat, table.big_blind)
    if table.big_blind_ante:
        post_dead_ante(table, table.big_blind_seat, table.ante)
    open_round(table, table.big_blind, table.big_blind_seat if table.big_blind else table.button)
