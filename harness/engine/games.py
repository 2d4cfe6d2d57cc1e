"""One game at one table: a heads-up freezeout, or a stretch of cash hands with its seats."""

from typing import Any

from evaluator.jit.kernels import inline
from evaluator.jit.masks import each
from evaluator.rules.hand import Hand, PerSeat
from evaluator.rules.posting import place_button, set_stakes
from harness.engine.play import clear_seats, draw_below, enter, leave, play_hand, sit
from harness.engine.table import Player, Table


@inline
def set_level(hand: Hand, levels: Any, level: int) -> None:
    """`levels` has a row (small blind, big blind, ante) for each level; the last one lasts."""
    hand.level = min(level, len(levels) - 1)
    set_stakes(hand, levels[hand.level, 0], levels[hand.level, 1], levels[hand.level, 2])


# Each seat's stack, the levels, the first of them, the hands at each, and the cap on hands.
FreezeoutTerms = tuple[int, int, Any, int, int, int]


@inline
def play_freezeout(
    table: Table, first: Player, second: Player, button: int, terms: FreezeoutTerms
) -> int:
    """Play two entered players, in seats 0 and 1, until one is bust or the cap on hands is met.

    Returns the hands played; the outcome is in the stacks.
    """
    first_stack, second_stack, levels, first_level, level_hands, max_hands = terms
    hand = table.hand
    clear_seats(table, 2)
    sit(table, 0, first, first_stack)
    sit(table, 1, second, second_stack)
    hands = 0
    level, next_level_at = first_level - 1, 0
    while hands < max_hands and hand.stack[0] and hand.stack[1]:
        if hands == next_level_at:
            level, next_level_at = level + 1, hands + level_hands
            set_level(hand, levels, level)
        place_button(hand, (button + hands) & 1)
        play_hand(table)
        hands += 1
    leave(table, first)
    leave(table, second)
    return hands


class Rotation:
    """A place is a position in a group of players; a seat is a position at the table."""

    seats: int
    stack: int
    carries: int  # the stacks from hand to hand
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


@inline
def play_cash_hand(table: Table, stack: int, button: int) -> None:
    """Reset every seated player to `stack` and play a hand."""
    for seat in each(table.hand.dealt):
        table.hand.stack[seat] = stack
    place_button(table.hand, button)
    play_hand(table)
