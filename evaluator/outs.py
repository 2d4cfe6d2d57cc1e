"""A hand's draws. `hole` and `board` are sets of cards, as in `ranking`."""

from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline, kernel
from evaluator.ranking import EVERY_SUIT, long_suit, ranks_of


@kernel
def count_outs(hole: int, board: int) -> int:
    """On the flop or turn, the cards that make a straight or flush which is not the board's own.

    Six cards with a full house or quads have too few ranks for a draw, so those need no test.
    """
    held = hole | board
    ranks, suit = ranks_of(held), long_suit(held, 4)
    completing = completing_ranks(ranks)
    made = (completing & ranks != 0) | (count_bits(held & suit) > 4)
    straights = (completing & ~completing_ranks(ranks_of(board))) * EVERY_SUIT
    outs = straights | suit if hole & suit else straights & ~suit
    return 0 if made else count_bits(outs & ~held)


@inline
def completing_ranks(ranks: int) -> int:
    """The ranks, held or not, that make a straight with four of these."""
    line = ranks << 1 | ranks >> 12  # the ace is at both ends
    below, above = line << 1, line >> 1
    two_below, two_above = below & below << 1, above & above >> 1
    found = two_below & (two_below << 2 | below << 2 & above | two_above)
    found |= two_above & (two_above >> 2 | above >> 2 & below)
    return (found >> 1 | (found & 1) << 12) & 0x1FFF
