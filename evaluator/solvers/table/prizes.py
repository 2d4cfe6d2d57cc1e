"""The prizes that a table plays for."""

import numpy as np
from numpy.typing import ArrayLike

from evaluator.solvers.stakes import Floats
from evaluator.support.errors import InputError

_LARGEST = 1e100


def checked_prizes(prizes: ArrayLike, players: int) -> Floats:
    """A prize for each place from the first, with 0 for the places that are not paid."""
    try:
        amounts = np.array(prizes, dtype=float)
    except (TypeError, ValueError):
        amounts = np.zeros(0)
    if amounts.ndim != 1 or not len(amounts):
        raise InputError(f"prizes must be a list of amounts from first place down, not {prizes!r}.")
    if len(amounts) > players:
        raise InputError(
            f"prizes has {len(amounts)} places, for only {players} players. "
            "Leave out those that are already paid."
        )
    for place, amount in enumerate(amounts, 1):
        if not 0 <= amount <= _LARGEST:
            raise InputError(f"prizes: place {place} cannot get {amount:g}.")
        if place > 1 and amount > amounts[place - 2]:
            raise InputError(f"prizes: place {place} gets more than place {place - 1}.")
    amounts = np.pad(amounts, (0, players - len(amounts)))
    if amounts[0] == amounts[-1]:
        raise InputError("prizes are the same for every place, so there is nothing to play for.")
    return amounts
