"""Each list of payouts lies at one address for the life of a process, so that address names it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evaluator.rules.hand import Hand

_arrays: dict[tuple[float, ...], Any] = {}
_by_address: dict[int, tuple[float, ...]] = {}


def payouts_address(shares: Sequence[float]) -> int:
    """0 for none. In a kernel it takes a spot's `payouts`."""
    if not (key := tuple(shares)):
        return 0
    if key not in _arrays:
        array = _arrays[key] = np.array(key, np.float64)
        _by_address[array.ctypes.data] = tuple(array.tolist())
    return int(_arrays[key].ctypes.data)


def payouts_at(address: int) -> tuple[float, ...]:
    """Empty unless the address came from `payouts_address`."""
    return _by_address.get(address, ())


def use_payouts(hand: Hand, shares: Sequence[float]) -> None:
    """From Python."""
    hand.paid_places, hand.payouts = len(shares), payouts_address(shares)
