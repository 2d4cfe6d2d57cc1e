"""Self-play in which each hand has a table of its own: its seats, stacks, antes and prizes."""

import math
from typing import Any

import numpy as np

from evaluator.jit.kernels import inline, kernel
from evaluator.rules.posting import place_button, set_stakes
from harness.engine.play import begin_game, clear_seats, draw_below, enter, play_hand, sit
from harness.engine.table import Table
from harness.seats.lineup import Lineup

_PAID = 2, 3, 3, 3, 4, 5, 9  # a game has one of these numbers of prizes,
_FALLS = 0.5, 0.6, 0.65, 0.8, 1.0  # each of which is one of these shares of the last
_FOR_PRIZES = 0.25  # of the hands. Of the others, in percent:
_SIX_SEATS, _HEADS_UP = 36, 18  # at 100 big blinds, as most contests are


def play_any_tables(lineup: Lineup, game: int, hands: int) -> None:
    """A table has up to as many seats as the lineup has entries."""
    prizes = _FALLS[game % len(_FALLS)] ** np.arange(_PAID[game % len(_PAID)])
    lineup.set_payouts(prizes / prizes.sum())
    _play(lineup.table, lineup.players, game, hands)


@kernel
def _play(table: Table, players: Any, game: int, hands: int) -> None:
    begin_game(table, game)
    for entry in range(len(players)):
        enter(table, players[entry], entry)
    for _ in range(hands):
        _draw_table(table, players)
        place_button(table.hand, draw_below(table, table.hand.seats))
        play_hand(table)


@inline
def _share(table: Table) -> float:
    return draw_below(table, 2**20) / 2**20


@inline
def _between(table: Table, low: float, high: float) -> float:
    """Evenly on a scale of ratios."""
    return math.exp(math.log(low) + _share(table) * math.log(high / low))


@inline
def _draw_table(table: Table, players: Any) -> None:
    hand, for_prizes, kind = table.hand, _share(table) < _FOR_PRIZES, draw_below(table, 100)
    seats = min(6 if kind < _SIX_SEATS else 2, len(players))
    big_blind, ante, depth, spread = 2 if draw_below(table, 2) else 100, 0, 100.0, 1.0
    hand.players_left = hand.big_blind_ante = 0
    if for_prizes or kind >= _SIX_SEATS + _HEADS_UP:
        seats = min(_draw_seat_count(table, for_prizes), len(players))
        depth, spread = _draw_stacks(table, for_prizes)
        if big_blind > 2 and draw_below(table, 4):
            hand.big_blind_ante = draw_below(table, 4) == 0
            ante = big_blind if hand.big_blind_ante else int(_between(table, 8, 30))
    if for_prizes:
        elsewhere = draw_below(table, 6 * hand.paid_places) if draw_below(table, 3) == 0 else 0
        hand.players_left = seats + elsewhere
    set_stakes(hand, big_blind // 2, big_blind, ante)
    if ante and not hand.big_blind_ante and draw_below(table, 16) == 0:
        set_stakes(hand, 0, 0, big_blind)  # antes alone
    clear_seats(table, seats)
    for seat in range(seats):
        chips = depth * big_blind * _between(table, 1 / spread, spread)
        sit(table, seat, players[seat], max(round(chips), 1))


@inline
def _draw_seat_count(table: Table, for_prizes: bool) -> int:
    seats = min(2 + for_prizes + draw_below(table, 9 - for_prizes), 3 + draw_below(table, 12))
    on_the_bubble = for_prizes and draw_below(table, 4) == 0
    return table.hand.paid_places + 1 if on_the_bubble else seats


@inline
def _draw_stacks(table: Table, for_prizes: bool) -> tuple[float, float]:
    """(their depth in big blinds, the most times that one may be larger or smaller than that)."""
    depth = _between(table, 3, 90) if for_prizes else _between(table, 8, 330)
    depth = depth if draw_below(table, 12) else _between(table, 1, 8)
    return depth, _between(table, 1.2, 5) if draw_below(table, 6 if for_prizes else 2) else 1.0
