"""Arithmetic on rows of WIDTH buckets. Sums keep one order, so every machine gets the same bits."""

from typing import Any

import numpy as np

from evaluator.jit.vectors import joined, mask_of, vectorised, where
from evaluator.solvers.blueprint.tree import WIDTH

_PLACES = np.arange(WIDTH)


@vectorised
def copy(target: Any, source: Any) -> None:
    target[:WIDTH] = source[:WIDTH]


@vectorised
def add(target: Any, source: Any) -> None:
    target[:WIDTH] = target[:WIDTH] + source[:WIDTH]


@vectorised
def add_positive(target: Any, source: Any) -> None:
    target[:WIDTH] = target[:WIDTH] + np.maximum(source[:WIDTH], 0)


@vectorised
def add_product(target: Any, first: Any, second: Any) -> None:
    target[:WIDTH] = target[:WIDTH] + first[:WIDTH] * second[:WIDTH]


@vectorised
def multiply(target: Any, first: Any, second: Any) -> None:
    target[:WIDTH] = first[:WIDTH] * second[:WIDTH]


@vectorised
def overlap(first: Any, second: Any) -> Any:
    """Not 0 if some bucket is above 0 in both."""
    return mask_of(first[:WIDTH] * second[:WIDTH] > 0)


@vectorised
def match_regret(chance: Any, regret: Any, total: Any, even: Any) -> None:
    """`total` is of the positive regrets. Where there are none, the chance is `even[0]`."""
    chance[:WIDTH] = where(
        total[:WIDTH] > 0, np.maximum(regret[:WIDTH], 0) / total[:WIDTH], even[:1]
    )


@vectorised
def add_regret(regret: Any, of_action: Any, of_mix: Any, count: Any, weight: Any) -> None:
    gain = (of_action[:WIDTH] - of_mix[:WIDTH]) * count[:WIDTH]
    regret[:WIDTH] = regret[:WIDTH] + gain * weight[:1]


@vectorised
def add_play(played: Any, chance: Any, reach: Any, mass: Any, weight: Any) -> None:
    played[:WIDTH] = played[:WIDTH] + chance[:WIDTH] * reach[:WIDTH] * mass[:WIDTH] * weight[:1]


@vectorised
def add_total(target: Any, reach: Any, mass: Any) -> None:
    """Add to every bucket the sum of `reach` times `mass`."""
    target[:WIDTH] = target[:WIDTH] + _running(reach[:WIDTH] * mass[:WIDTH])[-1:]


@vectorised
def scale(target: Any, source: Any, factor: Any) -> None:
    target[:WIDTH] = source[:WIDTH] * factor[:1]


@vectorised
def show_down(value: Any, reach: Any, mass: Any, stake: Any) -> None:
    """Each bucket wins the stake from the range's lower buckets, and loses it to the higher."""
    met = reach[:WIDTH] * mass[:WIDTH]
    up_to = _running(met)
    value[:WIDTH] = (up_to + up_to - met - up_to[-1:]) * stake[:1]


def _running(row: Any) -> Any:
    """The cumulative sum, in five steps."""
    nothing = row - row
    for step in (1, 2, 4, 8, 16):
        row = row + joined(nothing, row)[_PLACES + WIDTH - step]
    return row
