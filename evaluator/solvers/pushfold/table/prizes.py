"""The prizes that a table plays for."""

import numpy as np
from numpy.typing import ArrayLike

from evaluator.arrays import Floats
from evaluator.errors import InputError
from evaluator.inputs import read_prizes

_LARGEST = 1e100


def checked_prizes(prizes: ArrayLike, players: int) -> Floats:
    """A prize for each place from the first, with 0 for the places that are not paid."""
    amounts = np.array(read_prizes(prizes))
    if not 0 < amounts.max(initial=0) <= _LARGEST:
        raise InputError(f"prizes must be amounts from first place down, not {prizes!r:.60}.")
    if len(amounts) > players:
        raise InputError(
            f"prizes has {len(amounts)} places, for only {players} players. "
            "Leave out those that are already paid."
        )
    amounts = np.pad(amounts, (0, players - len(amounts)))
    if amounts[0] == amounts[-1]:
        raise InputError("prizes are the same for every place, so there is nothing to play for.")
    return amounts
