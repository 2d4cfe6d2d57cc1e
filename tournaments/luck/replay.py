"""Steps through a finished hand, stopping wherever chance moved."""

from evaluator.jit import inline, kernel
from harness.actions import FOLD, RAISE, unpack_turn
from harness.masks import only
from harness.rules.betting import wager
from harness.rules.posting import place_button, post_forced_bets
from harness.table import FLOP, MAX_ACTIONS, PREFLOP, Table
from tournaments.luck.boards import add_board_terms
from tournaments.luck.mixes import add_mix_terms
from tournaments.luck.terms import Luck

# Where the terms stop must not depend on what happened later, so it is the same for every hand.
_MOST_TURNS = MAX_ACTIONS // 2


@inline
def _rewind(table: Table, past: Table) -> None:
    past.pot = past.dead_money = 0
    past.dealt = past.live = past.active = table.dealt
    for seat in range(table.seats):
        past.stack[seat] = table.starting_stack[seat]
        past.bet[seat] = past.paid[seat] = 0
    place_button(past, table.button)
    post_forced_bets(past)


@kernel
def add_later_terms(table: Table, past: Table, luck: Luck, big_pot: float) -> tuple[int, int]:
    """Add the terms of the board and the mixes. `past` is scratch, set to the table's stakes.

    Returns who was live, and the pot, when the first round of betting ended.
    """
    _rewind(table, past)
    street, mix, flop_pot, flop_live = PREFLOP, 0, table.pot, table.live
    valued = 0  # who was live when the last street came
    for number in range(min(table.actions_dropped + table.action_count, _MOST_TURNS)):
        word = table.first_actions[number] if table.actions_dropped else table.actions[number]
        turn = unpack_turn(word)
        if turn.street != street:
            street, past.high_bet = turn.street, 0
            for seat in range(table.seats):
                past.bet[seat] = 0
            if street == FLOP:
                flop_pot, flop_live = past.pot, past.live
            add_board_terms(table, luck, street, past.live, past.pot, big_pot, valued == past.live)
            valued = past.live
        if luck.counts_mixes and mix < table.declared_count and table.declared_turn[mix] == number:
            mix = add_mix_terms(table, past, luck, turn, mix)
        if turn.kind == FOLD:
            past.live &= ~only(turn.seat)
        elif turn.kind == RAISE:
            wager(past, turn.seat, turn.amount - past.bet[turn.seat])
            past.high_bet = turn.amount
        else:
            wager(past, turn.seat, turn.amount)
    return flop_live, flop_pot
