"""The course of a hand, from the shuffle to the payout. Whoever drives it calls
`start_hand`, then `give_turn` and `apply_action` for as long as `advance` says so."""

from evaluator.jit import inline
from harness.masks import each, several
from harness.rules.betting import open_round, someone_must_act
from harness.rules.dealing import deal_board, deal_hole_cards, shuffle
from harness.rules.posting import post_forced_bets
from harness.rules.pots import settle
from harness.table import NO_CARD, NO_SEAT, PREFLOP, RIVER, Table


@inline
def start_hand(table: Table) -> None:
    """The stakes, the button, the blinds' seats and the `dealt` seats' stacks must be set."""
    shuffle(table)
    clear_hand(table)
    post_forced_bets(table)
    deal_hole_cards(table)


@inline
def clear_hand(table: Table) -> None:
    table.street = PREFLOP
    table.pot = table.dead_money = 0
    table.live = table.active = table.dealt
    table.aggressor = NO_SEAT
    table.board_size = 0
    table.action_count = table.actions_dropped = table.declared_count = 0
    for place in range(5):
        table.board[place] = NO_CARD
    for seat in each(table.dealt):
        table.starting_stack[seat] = table.stack[seat]
        table.bet[seat] = table.paid[seat] = 0


@inline
def advance(table: Table) -> bool:
    """Deal on until a decision is due. False once the hand is over and the pot is paid."""
    while not someone_must_act(table):
        if table.street == RIVER or not several(table.live):
            settle(table)
            return False
        _next_street(table)
    return True


@inline
def _next_street(table: Table) -> None:
    """With nobody left to bet against, the board is run out at once."""
    table.street = table.street + 1 if several(table.active) else RIVER
    deal_board(table)
    for seat in each(table.dealt):
        table.bet[seat] = 0
    open_round(table, 0, table.button)
