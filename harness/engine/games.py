"""One game at one table: a heads-up freezeout, or a stretch of cash hands."""

from typing import Any

from evaluator.jit.kernels import inline
from evaluator.jit.masks import each
from evaluator.rules.hand import Hand
from evaluator.rules.posting import place_button, set_stakes
from harness.engine.play import clear_seats, leave, play_hand, sit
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


@inline
def play_cash_hand(table: Table, stack: int, button: int) -> None:
    """Reset every seated player to `stack` and play a hand."""
    for seat in each(table.hand.dealt):
        table.hand.stack[seat] = stack
    place_button(table.hand, button)
    play_hand(table)
