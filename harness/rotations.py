"""Who sits where in a cash game, and how the seats rotate in duplicate."""

from typing import Any

from evaluator.jit import inline
from harness.play import clear_seats, draw_below, enter, sit
from harness.table import PerSeat, Table


class Seats:
    """A place is a position in a group of players; a seat is a position at the table."""

    count: int
    stack: int
    rotations: int
    drawn: PerSeat  # the place that each seat has in the first rotation,
    place: PerSeat  # and in this one
    won: PerSeat  # by seat, in this rotation


@inline
def draw_seats(table: Table, seats: Seats) -> None:
    for place in range(seats.count):
        seat = draw_below(table, place + 1)
        seats.drawn[place] = seats.drawn[seat]
        seats.drawn[seat] = place


@inline
def take_seats(table: Table, players: Any, seats: Seats, group: Any, rotation: int) -> None:
    """Go back to the game's first deal, with fresh instances moved on by `rotation` seats.

    Seeds stay with the seats, as the cards do, so that a bot's own draws are duplicated too.
    """
    table.hand_number = 0
    clear_seats(table, seats.count)
    for seat in range(seats.count):
        seats.won[seat] = 0
        seats.place[seat] = seats.drawn[(seat + rotation) % seats.count]
        enter(table, players[group[seats.place[seat]]], seat)
    for seat in range(seats.count):
        sit(table, seat, players[group[seats.place[seat]]], seats.stack)
