"""Payouts: each place's share of the prize pool, and what entries that tie come away with."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluator.errors import InputError
from evaluator.inputs import read_prize_table, read_prizes
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.options.structures import name_or_file

NAMES = "usual", "winner-takes-all"

_PERCENT_UP_TO = {
    2: (100,),
    3: (65, 35),
    12: (50, 30, 20),
    18: (40, 30, 20, 10),
    27: (40, 23, 16, 12, 9),
    36: (33, 20, 15, 11, 8, 7, 6),
    50: (29, 18, 13, 10, 8, 7, 6, 5, 4),
}
_PERCENT_PAID = 15
_PLACES_SHOWN = 9


def usual_payouts(entrants: int) -> list[float]:
    """Shares of the pool, first place first, as docs/tournaments.md lists them."""
    for most, percents in _PERCENT_UP_TO.items():
        if entrants <= most:
            return [percent / 100 for percent in percents]
    paid = -(-entrants * _PERCENT_PAID // 100)
    curve = 1 / np.arange(1, paid + 1)
    shares: list[float] = ((1 + (entrants - paid) * curve / curve.sum()) / entrants).tolist()
    return shares


def read_payouts(options: Options, entrants: int) -> list[float]:
    """The option `payouts`, as shares that add up to 1."""
    given = options.read(declared.PAYOUTS, lambda it: _name_or_amounts(it, options.folder))
    if isinstance(given, str):
        return usual_payouts(entrants) if given == "usual" else [1.0]
    if len(given) > entrants:
        raise InputError(f"payouts has {len(given):,} places, for only {entrants:,} entrants.")
    total = math.fsum(given)
    return [amount / total for amount in given]


def payouts_text(shares: Sequence[float]) -> str:
    """The shares of the first places and of the last."""
    percents = [f"{100 * share:.4g}%" for share in shares]
    if len(percents) > _PLACES_SHOWN + 1:
        percents[_PLACES_SHOWN:] = [f"down to {percents[-1]} for place {len(shares):,}"]
    return ", ".join(percents)


class Finishes:
    """Each entry's place in some tournaments, a row for each. Places 1, 2, 2, 4 hold a tie."""

    def __init__(self, places: NDArray[np.integer[Any]]) -> None:
        games, self._entrants = places.shape
        self._above = places.astype(np.int64) - 1
        groups = self._above + self._entrants * np.arange(games)[:, None]
        self._tied = np.bincount(groups.ravel())[groups]

    def score(self, by_place: ArrayLike) -> NDArray[np.float64]:
        """What each entry gets, where those that tie share their places' scores evenly."""
        scores = np.asarray(by_place, float)
        running = np.cumsum(np.pad(scores, (1, self._entrants - len(scores))))
        shared = running[self._above + self._tied] - running[self._above]
        return np.asarray(shared / self._tied)


def _name_or_amounts(given: Any, folder: Path) -> str | list[float]:
    if found := name_or_file("payouts", given, folder, NAMES, "percentages such as 50/30/20"):
        return found if isinstance(found, str) else read_prize_table(found)
    return read_prizes(given, "payouts", whole_pool=True)
