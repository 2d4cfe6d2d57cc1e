"""Who sits where in a cash game, and how the seats rotate in duplicate."""

from typing import Any

from evaluator.jit.kernels import inline
from evaluator.rules.hand import PerSeat
from harness.engine.play import clear_seats, draw_below, enter, sit
from harness.engine.table import Table


class Rotation:
    """A place is a position in a group of players; a seat is a position at the table."""

    seats: int
    stack: int
    count: int  # of rotations: 1, or in duplicate one for each seat
    number: int  # of the current one
    drawn: PerSeat  # the place that each seat has in the first rotation,
    place: PerSeat  # and in this one
    won: PerSeat  # by seat, in this rotation


@inline
def draw_seats(table: Table, rotation: Rotation) -> None:
    for place in range(rotation.seats):
        seat = draw_below(table, place + 1)
        rotation.drawn[place] = rotation.drawn[seat]
        rotation.drawn[seat] = place


@inline
def take_seats(table: Table, players: Any, rotation: Rotation, group: Any, number: int) -> None:
    """Go back to the game's first deal, with fresh instances moved on by `number` seats.

    Seeds stay with the seats, as the cards do, so that a bot's own draws are duplicated too.
    """
    table.hand.hand_number, rotation.number = 0, number
    clear_seats(table, rotation.seats)
    for seat in range(rotation.seats):
        rotation.won[seat] = 0
        rotation.place[seat] = rotation.drawn[(seat + number) % rotation.seats]
        enter(table, players[group[rotation.place[seat]]], seat)
    for seat in range(rotation.seats):
        sit(table, seat, players[group[rotation.place[seat]]], rotation.stack)
