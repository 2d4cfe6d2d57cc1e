"""An all-in is paid what its cards can expect of each pot."""

from typing import Any

from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, several
from evaluator.rules.actions import unpack_turn
from evaluator.rules.hand import PREFLOP, RIVER, Hand
from evaluator.rules.pots import next_pot
from harness.strategy.choosing import board_of
from tournaments.contests.luck.exact import find_preflop_shares
from tournaments.contests.luck.shares import EVERY_BOARD, best_hands, find_shares
from tournaments.contests.luck.terms import CHIPS, Luck, start_sampling

_PURPOSE = 15


@inline
def last_street_played(hand: Hand) -> int:
    """The street of the last decision. Any cards after it were run out."""
    if not hand.action_count:
        return PREFLOP
    return unpack_turn(hand.actions[hand.action_count - 1]).street


@inline
def pay_by_equity(hand: Hand, luck: Luck, street: int, cache: Any) -> None:
    """Move the chips from what the cards after `street` gave to what they give on average.

    Odd chips stay where they fell. With no `cache`, multiway preflop shares are sampled.
    """
    if street == RIVER or not several(hand.live):
        return
    start_sampling(hand, luck, _PURPOSE)
    board, final_board = board_of(hand.board, street), board_of(hand.board, RIVER)
    contenders, paid_out = hand.live, 0
    while several(contenders):
        if cache is not None and street == PREFLOP:
            find_preflop_shares(luck, cache, contenders)
        else:
            find_shares(hand, luck, contenders, board, EVERY_BOARD if street else luck.runouts)
        chips_so_far, deeper = next_pot(hand, contenders)
        winners = best_hands(luck, contenders, final_board)
        for seat in each(contenders):
            won = (winners >> seat & 1) / count_bits(winners)
            luck.terms[CHIPS, seat] += (chips_so_far - paid_out) * (luck.shares[seat] - won)
        contenders, paid_out = deeper, chips_so_far
