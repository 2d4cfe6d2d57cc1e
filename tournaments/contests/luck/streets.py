"""Plays a finished hand again by the rules, adding a term for each street and each mix."""

from evaluator.jit.kernels import kernel
from evaluator.rules.hand import FLOP, MAX_ACTIONS, PREFLOP, Hand
from evaluator.rules.replay import next_turn, play_turn, rewind
from harness.engine.table import Table
from tournaments.contests.luck.boards import add_board_terms
from tournaments.contests.luck.mixes import add_mix_terms
from tournaments.contests.luck.terms import Luck

# Where the terms stop must not depend on what happened later, so it is the same for every hand.
_MOST_TURNS = MAX_ACTIONS // 2


@kernel
def add_later_terms(table: Table, past: Hand, luck: Luck, big_pot: float) -> tuple[int, int]:
    """Add the terms of the board and the mixes. `past` is scratch, in which the hand is replayed.

    Returns who was live, and the pot, when the first round of betting ended.
    """
    hand = table.hand
    rewind(past, hand)
    street, mix, flop_pot, flop_live = PREFLOP, 0, hand.pot, hand.live
    valued = 0  # who was live when the last street came
    turns = table.first_actions[:] if hand.actions_dropped else hand.actions[:]
    for number in range(min(hand.actions_dropped + hand.action_count, _MOST_TURNS)):
        turn = next_turn(past, turns)
        if past.street != street:
            street = past.street
            if street == FLOP:
                flop_pot, flop_live = past.pot, past.live
            add_board_terms(hand, luck, street, past.live, past.pot, big_pot, valued == past.live)
            valued = past.live
        if luck.counts_mixes and mix < table.declared_count and table.declared_turn[mix] == number:
            mix = add_mix_terms(table, past, luck, turn, mix)
        play_turn(past, turn)
    return flop_live, flop_pot
