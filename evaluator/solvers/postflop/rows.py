"""Arithmetic on rows of WIDTH numbers. Its order is fixed, so every machine gets the same bits.

In the betting, a row is one action for WIDTH hands. At the endings, it is one hand in WIDTH lanes,
which lets one sweep through the hands serve that many endings.
"""

import functools
from typing import Any

import numpy as np
from numpy import float32

from evaluator.jit.kernels import inline
from evaluator.jit.vectors import counted, joined, vectorised, where

WIDTH = 16
MAX_ACTIONS = 10

# A hand that never comes to a decision counts for this much, and so still has a strategy there.
_NEVER = float32(1e-12)
_NOTHING, _ZERO, _ONE = float32(1e-30), float32(0), float32(1)


@inline
def blocks_of(count: int) -> int:
    return (count + WIDTH - 1) // WIDTH


def _rows(count: int, table: Any, first: Any) -> list[Any]:
    return [table[first + action, :WIDTH] for action in range(count)]


def _chances(rows: list[Any]) -> list[Any]:
    """In proportion to these, or else even."""
    total = sum(rows[1:], rows[0])
    even = where(total > _NOTHING, _ZERO, _ONE)
    share = 1 / (total + even * len(rows))
    return [(row + even) * share for row in rows]


def _mean(values: list[Any], weights: list[Any]) -> Any:
    terms = [value * chance for value, chance in zip(values, _chances(weights), strict=True)]
    return sum(terms[1:], terms[0])


@counted(MAX_ACTIONS)
def spread(count: int, table: Any, start: Any, reach: Any, above: Any, first: Any) -> None:
    """Share out the reach of a decision among its actions. In `table`, row 0 is at `start`."""
    before = reach[above, :WIDTH]
    for action, chance in enumerate(_chances(_rows(count, table, start + first))):
        reach[first + action, :WIDTH] = before * chance


@counted(MAX_ACTIONS)
def play(
    count: int, table: Any, start: Any, reach: Any, above: Any, first: Any, played: Any, weight: Any
) -> None:
    """As `spread`, and add it to what has been `played`."""
    before = reach[above, :WIDTH]
    weighed = (before + _NEVER) * weight[:1]
    for action, chance in enumerate(_chances(_rows(count, table, start + first))):
        row = start + first + action
        reach[first + action, :WIDTH] = before * chance
        played[row, :WIDTH] = played[row, :WIDTH] + weighed * chance


@counted(MAX_ACTIONS)
def add_mean(count: int, table: Any, start: Any, values: Any, above: Any, first: Any) -> None:
    """Add what a decision is worth to the row that leads to it."""
    mean = _mean(_rows(count, values, first), _rows(count, table, start + first))
    values[above, :WIDTH] = values[above, :WIDTH] + mean


@counted(MAX_ACTIONS)
def add_best(count: int, values: Any, above: Any, first: Any) -> None:
    best = functools.reduce(np.maximum, _rows(count, values, first))
    values[above, :WIDTH] = values[above, :WIDTH] + best


@counted(MAX_ACTIONS)
def learn(
    count: int, regrets: Any, start: Any, values: Any, above: Any, first: Any, staying: Any
) -> None:
    """As `add_mean`, and update the regrets.

    The worth is halfway between that of the old chances and of the new. Earlier decisions so
    look ahead to what this one has learned, which saves an eighth of the iterations.
    """
    worths, old = _rows(count, values, first), _rows(count, regrets, start + first)
    mean = _mean(worths, old)
    new = [np.maximum(old[it] * staying[:1] + (worths[it] - mean), 0) for it in range(count)]
    values[above, :WIDTH] = values[above, :WIDTH] + (mean + _mean(worths, new)) * 0.5
    for action in range(count):
        regrets[start + first + action, :WIDTH] = new[action]


@vectorised
def clear(target: Any, row: Any) -> None:
    target[row, :WIDTH] = _ZERO


@vectorised
def scale(target: Any, row: Any, factors: Any) -> None:
    target[row, :WIDTH] = target[row, :WIDTH] * factors[:WIDTH]


@vectorised
def add_row(target: Any, row: Any, source: Any) -> None:
    target[row, :WIDTH] = target[row, :WIDTH] + source[row, :WIDTH]


@vectorised
def copy_row(target: Any, row: Any, source: Any, other: Any) -> None:
    target[row, :WIDTH] = source[other, :WIDTH]


@vectorised
def gather_turned(target: Any, first: Any, source: Any, picks: Any) -> None:
    """The columns of the WIDTH picked rows become rows from `first` on."""
    for place, row in enumerate(_turned([source[it, :WIDTH] for it in _each(picks)])):
        target[first + place, :WIDTH] = row


@vectorised
def scatter_turned(target: Any, picks: Any, source: Any, first: Any) -> None:
    """The other way, and adding. A row may be picked more than once."""
    rows = _turned([source[first + place, :WIDTH] for place in range(WIDTH)])
    for pick, row in zip(_each(picks), rows, strict=True):
        target[pick, :WIDTH] = target[pick, :WIDTH] + row


def _each(picks: Any) -> list[Any]:
    return [picks[place : place + 1] for place in range(WIDTH)]


def _turned(rows: list[Any]) -> list[Any]:
    """A transposition: within squares of four by zipping, and then of the squares themselves."""
    places = np.arange(WIDTH)
    zipped = places // 4 * 4 + places % 4 // 2 + places % 2 * WIDTH
    for step in (2, 1, 4, 8):
        low, shift = (zipped, 2) if step < 4 else (places + (places & step > 0) * (16 - step), step)
        for row in places[places & step == 0]:
            both = joined(rows[row], rows[row + step])
            rows[row], rows[row + step] = both[low], both[low + shift]
    return rows


@vectorised
def add_hand(total: Any, sums: Any, first: Any, second: Any, reach: Any, slot: Any) -> None:
    """Count a hand of the rival's in the total, and in the sum for each of its cards."""
    row = reach[slot, :WIDTH]
    total[:WIDTH] = total[:WIDTH] + row
    sums[first, :WIDTH] = sums[first, :WIDTH] + row
    sums[second, :WIDTH] = sums[second, :WIDTH] + row


def _unblocked(total: Any, sums: Any, first: Any, second: Any) -> Any:
    """What has been counted of the hands without these cards. One with both is taken off twice."""
    return total[:WIDTH] - sums[first, :WIDTH] - sums[second, :WIDTH]


@vectorised
def note_beaten(total: Any, sums: Any, first: Any, second: Any, won: Any, slot: Any) -> None:
    won[slot, :WIDTH] = _unblocked(total, sums, first, second)


@vectorised
def add_unbeaten(total: Any, sums: Any, first: Any, second: Any, won: Any, slot: Any) -> None:
    won[slot, :WIDTH] = won[slot, :WIDTH] + _unblocked(total, sums, first, second)


@vectorised
def pay(total: Any, sums: Any, first: Any, second: Any, won: Any, slot: Any, *others: Any) -> None:
    """`won` has the weaker hands, and again those that are no stronger. Less all the hands, that
    is wins less losses. `twin` is the rival's slot with the same cards."""
    reach, twin, payoffs = others
    met = _unblocked(total, sums, first, second)
    shown = (won[slot, :WIDTH] - met) * payoffs[:WIDTH]
    won[slot, :WIDTH] = shown + (met + reach[twin, :WIDTH]) * payoffs[WIDTH : 2 * WIDTH]
