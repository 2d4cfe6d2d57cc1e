"""Exact heads-up results before the flop, read from a file that `equities.generate` writes.

Tables are indexed by hand class, the hand's own first. `MATCHUPS[a, b]` counts the pairs of
combinations that share no card; `WINS` and `TIES` count showdowns over those pairs and all BOARDS.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Flags, Floats, Integers, make_read_only
from evaluator.cards import CLASS_COMBINATIONS, hand_class, suit_pattern
from evaluator.jit.intrinsics import prefetch
from evaluator.jit.kernels import inline
from evaluator.jit.linked import linked

BOARDS = 1_712_304

with np.load(Path(__file__).parent / "data" / "preflop.npz") as _file:
    MATCHUPS: Integers = _file["matchups"].astype(np.int64)
    WINS: Integers = _file["wins"].astype(np.int64)
    _SUITED_WINS: NDArray[np.int32] = linked("suited_wins", _file["suited_wins"])
TIES: Integers = MATCHUPS * BOARDS - WINS - WINS.T

# Against one random hand.
WIN_CHANCE: Floats = WINS.sum(axis=1) / (MATCHUPS.sum(axis=1) * BOARDS)
TIE_CHANCE: Floats = TIES.sum(axis=1) / (MATCHUPS.sum(axis=1) * BOARDS)
PREFLOP_EQUITY: Floats = WIN_CHANCE + TIE_CHANCE / 2

# One class's equity against another's.
CLASS_EQUITY: Floats = (WINS + TIES / 2) / (MATCHUPS * BOARDS)


def _top_shares(in_range: Flags) -> Floats:
    """Order the classes by their equity against a range, and add up their shares of all hands."""
    weights = MATCHUPS * in_range
    order = np.argsort(-(CLASS_EQUITY * weights).sum(axis=1) / weights.sum(axis=1), kind="stable")
    shares = np.empty(len(order))
    shares[order] = np.cumsum(CLASS_COMBINATIONS[order]) / CLASS_COMBINATIONS.sum()
    return shares


# The share of hands that are at least as good: 0.005 for AA, and 1 for the worst.
# Good means good against the better half, since those are the hands that one meets.
TOP_SHARE = _top_shares(_top_shares(np.ones(len(MATCHUPS), bool)) <= 0.5)

make_read_only(MATCHUPS, WINS, TIES, WIN_CHANCE, TIE_CHANCE)
make_read_only(PREFLOP_EQUITY, CLASS_EQUITY, TOP_SHARE)


@inline
def boards_won(first: int, second: int, third: int, fourth: int) -> int:
    """On how many of the BOARDS the first two cards beat the last two. All four must differ."""
    pattern = suit_pattern(first, second, third, fourth)
    return int(_SUITED_WINS[hand_class(first, second), hand_class(third, fourth), pattern])


@inline
def prefetch_matchup(one_class: int, other_class: int) -> None:
    """For a kernel that will soon ask for `matchup_equity`, whose table outgrows the cache."""
    prefetch(int(_SUITED_WINS[one_class, other_class].ctypes.data))
    prefetch(int(_SUITED_WINS[other_class, one_class].ctypes.data))


@inline
def matchup_equity(first: int, second: int, third: int, fourth: int) -> float:
    """The exact share of the pot for the first two cards against the last two, suits included."""
    lead = boards_won(first, second, third, fourth) - boards_won(third, fourth, first, second)
    return (BOARDS + lead) / (2 * BOARDS)
