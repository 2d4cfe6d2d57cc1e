"""An all-in is paid what its cards can expect of each pot."""

from typing import Any

from evaluator.intrinsics import count_bits
from evaluator.jit import inline
from harness.actions import unpack_turn
from harness.masks import each, several
from harness.rules.pots import next_pot
from harness.table import PREFLOP, RIVER, Table
from tournaments.luck.exact import find_preflop_shares
from tournaments.luck.shares import EVERY_BOARD, best_hands, find_shares
from tournaments.luck.terms import CHIPS, Luck, board_on, start_sampling

_PURPOSE = 15


@inline
def last_street_played(table: Table) -> int:
    """The street of the last decision. Any cards after it were run out."""
    if not table.action_count:
        return PREFLOP
    return unpack_turn(table.actions[table.action_count - 1]).street


@inline
def pay_by_equity(table: Table, luck: Luck, street: int, known: Any) -> None:
    """Move the chips from what the cards after `street` gave to what they give on average.

    Odd chips stay where they fell. `known` is the cache for exact shares, or None to sample them.
    """
    if street == RIVER or not several(table.live):
        return
    start_sampling(table, luck, _PURPOSE)
    board, final_board = board_on(table, street), board_on(table, RIVER)
    contenders, paid_out = table.live, 0
    while several(contenders):
        if known is not None and street == PREFLOP:
            find_preflop_shares(luck, known, contenders)
        else:
            find_shares(table, luck, contenders, board, EVERY_BOARD if street else luck.runouts)
        chips_so_far, deeper = next_pot(table, contenders)
        winners = best_hands(luck, contenders, final_board)
        for seat in each(contenders):
            won = (winners >> seat & 1) / count_bits(winners)
            luck.terms[CHIPS, seat] += (chips_so_far - paid_out) * (luck.shares[seat] - won)
        contenders, paid_out = deeper, chips_so_far
