"""The record of a hand, which is quick to make and safe to store.

It is little-endian 64-bit words, as `Recorded` lists them, and then, if it has notes or faults,
JSON, padded to whole words. Stored runs hold these, so a change here is a new format version.
"""

import math
from typing import Annotated

import numpy as np

from evaluator.jit.records import Ints, layout, offset, reader
from evaluator.rules.hand import MAX_SEATS, Hand, PerSeat
from harness.engine.table import Table


class Recorded:
    """The start of a record, for kernels. From `hand_number` on, the fields are the hand's own."""

    turn_count: int
    remark_bytes: int
    number: int
    game: int

    hand_number: int
    level: int
    players_left: int
    seats: int
    dealt: int
    button: int
    small_blind_seat: int
    big_blind_seat: int
    small_blind: int
    big_blind: int
    ante: int
    big_blind_ante: int
    board_size: int
    board: Annotated[Ints, 5]
    id: PerSeat
    starting_stack: PerSeat
    stack: PerSeat
    hole: Annotated[Ints, MAX_SEATS, 2]

    turns: Annotated[Ints, 1]  # and as many more as there are


recorded_at = reader(Recorded)
TURNS_AT = offset(Recorded, "turns")
_FIELDS = tuple(Recorded.__annotations__)[4:-1]
# The words of a table that a record copies, from `game` on.
PLACES = np.array(
    [offset(Table, "game") // 8]
    + [
        offset(Hand, name) // 8 + place
        for name in _FIELDS
        for place in range(math.prod(layout(Hand)[name].shape))
    ]
)
# Where these fields start among those words.
BOARD = 1 + _FIELDS.index("board")
ID, STARTING_STACK, STACK, HOLE = (BOARD + 5 + MAX_SEATS * place for place in range(4))
