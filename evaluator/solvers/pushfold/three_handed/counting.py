"""Showdowns between whole ranges, for many hands at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Floats
from evaluator.cards import CLASSES
from evaluator.jit.kernels import inline, kernel
from evaluator.solvers.pushfold.three_handed.showdowns import ORDERINGS

Showdowns = NDArray[np.float32]  # what `three_way_showdowns` gives


def against_ranges(showdowns: Showdowns, pairs: Sequence[tuple[Floats, Floats]]) -> Showdowns:
    """For each pair of ranges: the chance that the first two hands are in them, as
    [pair, ordering, the third hand's class].

    It is quickest when each pair's second range differs little from the one before.
    """
    rows: dict[bytes, int] = {}
    picks = [rows.setdefault(one.tobytes() + other.tobytes(), len(rows)) for one, other in pairs]
    ranges = np.frombuffer(b"".join(rows)).reshape(-1, 2, CLASSES).astype(np.float32)
    size = len(ORDERINGS) * CLASSES
    sums, running = np.zeros((len(rows), size), np.float32), np.zeros(size, np.float32)
    _add_up(showdowns.reshape(CLASSES, CLASSES, size), ranges, running, sums)
    return sums.reshape(-1, len(ORDERINGS), CLASSES)[picks]


@kernel
def _add_up(showdowns: Showdowns, ranges: Showdowns, running: Showdowns, sums: Showdowns) -> None:
    """`running` is the sum over the second range, and changes only where that range does."""
    for first in range(CLASSES):
        latest = -1
        for cell in range(len(running)):
            running[cell] = 0
        for row in range(len(ranges)):
            if not ranges[row, 0, first]:
                continue
            for second in range(CLASSES):
                change = ranges[row, 1, second]
                if latest >= 0:
                    change -= ranges[latest, 1, second]
                if change:
                    add_scaled(running, change, showdowns[first, second])
            add_scaled(sums[row], ranges[row, 0, first], running)
            latest = row


@inline
def add_scaled(sums: Showdowns, scale: float, addends: Showdowns) -> None:
    for cell in range(len(sums)):
        sums[cell] += np.float32(scale) * addends[cell]
