"""Payouts: each place's share of the prize pool, and what entries that tie come away with."""

import math
import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluator.support.errors import InputError, suggestion
from evaluator.support.reading import fold_key, parse_number, read_table
from tournaments.options import declared
from tournaments.options.reading import Options
from tournaments.options.structures import is_written_out

USUAL, WINNER_TAKES_ALL = NAMES = "usual", "winner-takes-all"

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
_ROUNDING = 2e-4  # lets 33.33 three times pass for the whole pool


def usual_payouts(entrants: int) -> list[float]:
    """Shares of the pool, first place first.

    Over 50 entrants the top 15% get their buy-in back, and split the rest as 1 / place.
    """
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
        return usual_payouts(entrants) if given == USUAL else [1.0]
    if len(given) > entrants:
        raise InputError(f"payouts has {len(given):,} places, for only {entrants:,} entrants.")
    total = math.fsum(given)
    return [amount / total for amount in given]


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
    if isinstance(given, str) and (name := fold_key(given).replace("_", "-")) in NAMES:
        return name
    if isinstance(given, str) and is_written_out(given):
        # A comma is a decimal mark where something else parts the places.
        given = re.split(r"[/;]" if re.search("[/;]", given) else r",|\s+(?=[\d.])", given)
        given = [part for part in given if part.strip()]
    if isinstance(given, str | os.PathLike):
        amounts = _from_file(given, folder)
    else:
        parts = given if isinstance(given, list | tuple | np.ndarray) else [given]
        amounts = [parse_number(it, f"payouts: place {place}") for place, it in enumerate(parts, 1)]
    _check(amounts)
    return [amount for amount in amounts if amount]


def _from_file(name: Any, folder: Path) -> list[float]:
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown user)
    if not path.suffix and not path.exists():
        raise InputError(
            f"payouts must be {', '.join(NAMES)}, percentages such as 50/30/20, or a CSV file, "
            f"not '{name}'.{suggestion(str(name), NAMES)}"
        )
    amounts: list[float] = []
    for row in read_table(path, ("share",), ("place",)):
        # A place is written as 3, 3rd or #3, and a run of places that each get the share as 4-6.
        place = re.sub(r"[.,]0{1,2}\b|,", "", row["place"])  # a spreadsheet may write 3.0
        ends = [int(it) for it in re.findall(r"\d{1,5}", place)]
        due = len(amounts) + 1
        if row["place"] and not (len(ends) in (1, 2) and due == ends[0] <= ends[-1]):
            raise InputError(f"{row.where('payouts')}: expected place {due}, not '{row['place']}'.")
        amounts += [row.number("share")] * (ends[-1] - due + 1 if ends else 1)
    return amounts


def _check(amounts: Sequence[float]) -> None:
    """They are percentages, or fractions of 1."""
    if any(amount < 0 for amount in amounts):
        raise InputError("payouts cannot be negative.")
    total = sum(amounts)
    if not any(math.isclose(total, whole, rel_tol=_ROUNDING) for whole in (1, 100)):
        percent = 100 * total if total < 2 else total
        raise InputError(f"payouts add up to {percent:g}%, and must add up to 100%.")
    for place, (higher, lower) in enumerate(pairwise(amounts), 2):
        if lower > higher:
            raise InputError(f"payouts: place {place} gets more than place {place - 1}.")
