"""Drawing tables from more entries than they seat.

The entries are shuffled, and dealt out to one table after another. When they run out, they are
shuffled again. So all play alike often, and every table is as likely as any other.
"""

import math
from typing import Any

import numpy as np

from evaluator.arrays import Integers
from evaluator.jit.kernels import kernel
from evaluator.rules.chance import below, derive_key

_DRAWING = -2  # a purpose that no key of a game has


def draw_tables(seed: Any, entries: int, seats: int, first: int, count: int) -> Integers:
    """[table, place] from the table numbered `first`. `seed` is from `seed_words`."""
    size = entries // math.gcd(entries, seats)  # of a round, which ends with a shuffle's last
    start, skipped = divmod(first, size)
    rounds = np.empty((-(-(skipped + count) // size), size, seats), np.int64)
    _draw(seed[0], seed[1], start, np.empty(entries, np.int64), rounds)
    return rounds.reshape(-1, seats)[skipped : skipped + count]


@kernel
def _draw(low: Any, high: Any, start: int, waiting: Any, rounds: Any) -> None:
    for number in range(len(rounds)):
        stream, left = derive_key(low, high, start + number, _DRAWING), 0
        for table in rounds[number]:
            place = 0
            while place < len(table):
                if not left:
                    left = len(waiting)
                    for entry in range(left):
                        waiting[entry] = entry
                stream, drawn = below(stream, left)
                table[place], seated = waiting[drawn], False
                for earlier in range(place):  # which may be from the shuffle before
                    seated |= table[earlier] == table[place]
                if not seated:
                    place, left = place + 1, left - 1
                    waiting[drawn] = waiting[left]
