"""What a blueprint knows of the cards: the board's texture, and the hand's bucket on it.

Strategies are indexed by these numbers, so they are frozen. Cards are sets, as in `ranking`.
"""

import numpy as np
from numpy import uint64

from evaluator.ahead import completing_ranks, count_outs, share_beaten
from evaluator.cards import CLASSES
from evaluator.jit.intrinsics import count_bits, highest_bit
from evaluator.jit.kernels import inline, kernel
from evaluator.ranking import long_suit, ranks_of

# For each street.
TEXTURES = 1, 16, 8, 8
BUCKETS = CLASSES, 96, 64, 32

_NINE, _QUEEN, _ACE = 7, 10, 12

# Where each grade of a hand starts, in thousandths of the other hands that it beats.
_MADE = (
    *(0, 50, 110, 170, 230, 290, 350, 410, 470, 520, 570, 615, 655, 690, 725, 755),
    *(785, 810, 835, 858, 880, 898, 915, 930, 944, 956, 966, 975, 983, 989, 994, 998),
)
_DRAWING = 0, 150, 330, 500, 620, 750, 860, 940
_MADE_GRADES, _DRAWING_GRADES = (
    (np.searchsorted(starts, np.arange(1001), "right") - 1).astype(np.uint8)
    for starts in (_MADE, _DRAWING)
)
_FIRST_DRAW, _DRAW_GRADES, _FIRST_BACKDOOR = len(_MADE), len(_DRAWING), 64

# Whether some hand makes a straight with these three ranks.
_CONNECTED = np.zeros(1 << 13, np.bool_)
for _low in range(-1, 9):
    _window = sum(1 << rank % 13 for rank in range(_low, _low + 5))
    _CONNECTED |= np.bitwise_count(np.arange(1 << 13) & _window) >= 3


@kernel
def texture_of(board: int, last: int) -> int:
    """Of a board of 3 to 5 cards. `last` is its newest card, which does not matter on the flop."""
    return _flop_texture(board) if count_bits(board) == 3 else _later_texture(board, last)


@inline
def _flop_texture(board: int) -> int:
    ranks = ranks_of(board)
    height = int(highest_bit(ranks) >= _QUEEN) + (highest_bit(ranks) == _ACE)
    if long_suit(board, 3):
        return 0
    if count_bits(ranks) < 3:
        return 1 + height
    return int(4 + 4 * height + 2 * _CONNECTED[ranks] + (long_suit(board, 2) != 0))


@inline
def _later_texture(board: int, last: int) -> int:
    """Boards where one card makes a big hand come first. The rest go by what the last card did."""
    ranks, before, suit = ranks_of(board), ranks_of(board ^ last), long_suit(board, 3)
    pairs = count_bits(board) - count_bits(ranks)
    if long_suit(board, 4):
        return 0
    if completing_ranks(ranks):
        return 1
    if suit & last:
        return 2
    if ranks == before or pairs > 1:
        return 3
    if ranks_of(last) > before:
        return 4
    return 5 if suit else 6 if pairs else 7


@kernel
def bucket_of(hole: int, board: int) -> int:
    """On the river, a grade of the made hand. Before it, draws have coarser grades of their own,
    and on the flop so has three to a flush."""
    ahead, cards = uint64(1000 * share_beaten(hole, board)), count_bits(board)
    outs = count_outs(hole, board) if cards < 5 else 0
    suited = hole & long_suit(hole | board, 4)
    if outs and suited:
        strong = outs > 9 or _is_high(suited, board)
        return int(_FIRST_DRAW + (2 + strong) * _DRAW_GRADES + _DRAWING_GRADES[ahead])
    if outs:
        return int(_FIRST_DRAW + (outs > 4) * _DRAW_GRADES + _DRAWING_GRADES[ahead])
    backdoor = hole & long_suit(hole | board, 3)
    if cards == 3 and (count_bits(backdoor) == 2 or ranks_of(backdoor) >> _NINE):
        return int(_FIRST_BACKDOOR + _MADE_GRADES[ahead])
    return int(_MADE_GRADES[ahead])


@inline
def _is_high(suited: int, board: int) -> bool:
    """Whether at most one card that is still out would make a higher flush."""
    seen = ranks_of((suited | board) & long_suit(suited, 1))
    return count_bits((~seen & 0x1FFF) >> highest_bit(ranks_of(suited))) <= 1
