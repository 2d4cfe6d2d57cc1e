"""One game at one table: a heads-up freezeout, or a stretch of cash hands."""

from typing import Any

from evaluator.jit import inline
from harness.masks import each
from harness.play import clear_seats, play_hand, sit
from harness.rules.posting import place_button, set_stakes
from harness.table import Player, Table


@inline
def set_level(table: Table, levels: Any, level: int) -> None:
    """`levels` has a row (small blind, big blind, ante) for each level; the last one lasts."""
    table.level = min(level, len(levels) - 1)
    set_stakes(table, levels[table.level, 0], levels[table.level, 1], levels[table.level, 2])


@inline
def play_freezeout(
    table: Table,
    first: Player,
    second: Player,
    stack: int,
    button: int,
    levels: Any,
    level_hands: int,
    max_hands: int,
) -> int:
    """Play two entered players, in seats 0 and 1, until one is bust or the cap on hands is met.

    Returns the hands played; the outcome is in the stacks.
    """
    clear_seats(table, 2)
    sit(table, 0, first, stack)
    sit(table, 1, second, stack)
    hands = 0
    level, next_level_at = -1, 0
    while hands < max_hands and table.stack[0] and table.stack[1]:
        if hands == next_level_at:
            level, next_level_at = level + 1, hands + level_hands
            set_level(table, levels, level)
        place_button(table, (button + hands) & 1)
        play_hand(table)
        hands += 1
    return hands


@inline
def play_cash_hand(table: Table, stack: int, button: int) -> None:
    """Reset every seated player to `stack` and play a hand."""
    for seat in each(table.dealt):
        table.stack[seat] = stack
    place_button(table, button)
    play_hand(table)
