"""Exact heads-up results before the flop, read from the file that `evaluator.generate` writes.

Tables are indexed by hand class, the hand's own first. `MATCHUPS[a, b]` counts the pairs of
combinations that share no card; `WINS` and `TIES` count showdowns over those pairs and all BOARDS.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evaluator.cards import hand_class, suit_pattern
from evaluator.jit import inline

BOARDS = 1_712_304

with np.load(Path(__file__).parent / "data" / "preflop.npz") as _file:
    MATCHUPS: NDArray[np.int64] = _file["matchups"].astype(np.int64)
    WINS: NDArray[np.int64] = _file["wins"].astype(np.int64)
    _SUITED_WINS: NDArray[np.int32] = _file["suited_wins"]
TIES: NDArray[np.int64] = MATCHUPS * BOARDS - WINS - WINS.T

# Against one random hand.
WIN_CHANCE: NDArray[np.float64] = WINS.sum(axis=1) / (MATCHUPS.sum(axis=1) * BOARDS)
TIE_CHANCE: NDArray[np.float64] = TIES.sum(axis=1) / (MATCHUPS.sum(axis=1) * BOARDS)
PREFLOP_EQUITY: NDArray[np.float64] = WIN_CHANCE + TIE_CHANCE / 2

for _table in (MATCHUPS, WINS, TIES, WIN_CHANCE, TIE_CHANCE, PREFLOP_EQUITY):
    _table.flags.writeable = False


@inline
def boards_won(first: int, second: int, third: int, fourth: int) -> int:
    """On how many of the BOARDS the first two cards beat the last two. All four must differ."""
    pattern = suit_pattern(first, second, third, fourth)
    return int(_SUITED_WINS[hand_class(first, second), hand_class(third, fourth), pattern])


@inline
def matchup_equity(first: int, second: int, third: int, fourth: int) -> float:
    """The exact share of the pot for the first two cards against the last two, suits included."""
    lead = boards_won(first, second, third, fourth) - boards_won(third, fourth, first, second)
    return (BOARDS + lead) / (2 * BOARDS)
