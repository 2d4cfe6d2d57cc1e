"""The states of a sit-and-go of three between hands, where a hand leads from each, and a grid
over all the ways to share the chips, between whose points any state is placed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.three_handed.showdowns import SEATINGS
from evaluator.solvers.pushfold.three_handed.states import AFTER_A_BUST
from tournaments.predicting.three_handed.hands import HandEndings

MOST_CHIPS = 3 * 10**9  # so that two stacks make one 64-bit key

# Who takes each seat in the next hand, as in AFTER_A_BUST.
_ALL_STAY, _HEADS_UP = (1, 2, 0), (1, 0, 2)

# Up to this many chips in all, the grid has a point for every chip. Past that it has fewer steps.
_EXACT_FOR_THREE, _STEPS_FOR_THREE = 90, 60
_EXACT_FOR_TWO, _STEPS_FOR_TWO = 6000, 1200


class States(NamedTuple):
    """The seats begin at the button. Those who are out come last, in the order of their places."""

    stacks: Integers  # [state, seat]
    bots: Integers  # [state, seat]

    @property
    def players(self) -> Integers:
        return np.asarray(np.count_nonzero(self.stacks, axis=1))

    def at(self, places: Integers | slice) -> "States":
        return States(self.stacks[places], self.bots[places])


class Moves(NamedTuple):
    """In the order of their sources."""

    sources: Integers
    chances: Floats
    targets: States


def moves_from(states: States, hands: HandEndings) -> Moves:
    """A game that is over has none."""
    found = []
    for seats in (2, 3):
        if len(own := np.flatnonzero(states.players == seats)):
            ends = hands.endings(states.stacks[own, :seats], states.bots[own, :seats])
            rows, chances, after = _merged(*ends)
            found.append((own[rows], chances, np.pad(after, ((0, 0), (0, 3 - seats)))))
    sources, chances, after = map(np.concatenate, zip(*found, strict=True))
    before, left = states.stacks[sources], np.count_nonzero(after, axis=1)

    seats_next = np.where(before[:, 2:] == 0, _HEADS_UP, AFTER_A_BUST[after.argmin(axis=1)])
    seats_next[left == 3] = _ALL_STAY
    over = np.flatnonzero(left == 1)
    seats_next[over] = np.argsort(-(after[over] + before[over]), axis=1)

    # Two who bust with equal stacks share their places, which is each order half of the time.
    second, third = np.take_along_axis(before[over], seats_next[over, 1:], axis=1).T
    tied = over[second == third]
    chances[tied] /= 2
    seats_next = np.vstack([seats_next, seats_next[tied][:, [0, 2, 1]]])
    rows = np.append(np.arange(len(sources)), tied)
    order = np.argsort(sources[rows], kind="stable")
    rows, seats_next = rows[order], seats_next[order]
    stacks = np.take_along_axis(after[rows], seats_next, axis=1)
    bots = np.take_along_axis(states.bots[sources[rows]], seats_next, axis=1)
    return Moves(sources[rows], chances[rows], States(stacks, bots))


def _merged(endings: Integers, chances: Floats) -> tuple[Integers, Floats, Integers]:
    """Each different ending that can happen, as (its state, its chance, its stacks)."""
    keys = endings[..., 0] * (MOST_CHIPS + 1) + endings[..., 1]
    order = np.argsort(keys, axis=1)
    rows, columns = np.nonzero(np.diff(np.take_along_axis(keys, order, axis=1), prepend=-1))
    in_order = np.take_along_axis(chances, order, axis=1).ravel()
    sums = np.add.reduceat(in_order, rows * keys.shape[1] + columns)
    return rows[sums > 0], sums[sums > 0], endings[rows, order[rows, columns]][sums > 0]


def _step_count(total: int, unit: int, exact: int, most: int) -> int:
    """If it can be done, the multiples of `unit`, which come up most, lie on points."""
    units = total // unit
    return total if total <= exact else units * (most // units) or most


class StackGrid:
    """Points are numbered: those with three players, those with two, and then the six finishes.

    A player with no step of the chips has one chip, so the number of players is never in doubt.
    """

    def __init__(self, stacks: Sequence[int], stakes: Stakes) -> None:
        self._total = total = sum(stacks)
        unit = math.gcd(*stacks, stakes.small_blind, stakes.big_blind, stakes.ante)
        self._for_three = _step_count(total, unit, _EXACT_FOR_THREE, _STEPS_FOR_THREE)
        self._for_two = _step_count(total, unit, _EXACT_FOR_TWO, _STEPS_FOR_TWO)
        self.is_exact_heads_up = self._for_two == total
        self._first_heads_up = len(SEATINGS) * (self._for_three + 1) ** 2
        self.first_finish = self._first_heads_up + len(SEATINGS) * (self._for_two + 1)
        self.size = self.first_finish + len(SEATINGS)

    def points(self) -> tuple[Integers, States]:
        """The numbers and states of the points at which a hand is to be played."""
        most = self._for_three
        three = [(a, b, most - a - b) for a in range(most + 1) for b in range(most + 1 - a)]
        two = [(a, self._for_two - a, 0) for a in range(self._for_two + 1)]
        steps = np.repeat(three + two, len(SEATINGS), axis=0)
        players = np.repeat([3] * len(three) + [2] * len(two), len(SEATINGS))
        bots = np.tile(SEATINGS, (len(three + two), 1))
        chips = steps * self._total // self._steps(players)
        stacks = np.maximum(chips, np.arange(3) < players[:, None])
        stacks[np.arange(len(stacks)), stacks.argmax(axis=1)] += self._total - stacks.sum(axis=1)
        return self._numbers(steps, bots, players), States(stacks, bots)

    def corners(self, states: States) -> tuple[Integers, Floats]:
        """Three points around each state, and the weights that give its stacks: [state, corner]."""
        players, numbers = states.players, []
        below, parts = np.divmod(states.stacks * self._steps(players), self._total)
        missing, one_each = parts.sum(axis=1, keepdims=True) // self._total, np.eye(3, dtype=int)
        shares = parts / self._total
        weights = np.select([missing == 0, missing == 1], [one_each[0], shares], 1 - shares)
        for corner, seat in enumerate(one_each):
            added = np.where(missing == 1, seat, 1 - seat) * (missing > 0)
            steps = below + added * (weights[:, [corner]] > 0)
            numbers.append(self._numbers(steps, states.bots, players))
        return np.column_stack(numbers), weights

    def holds(self, states: States) -> bool:
        """Whether every one of these states is a point."""
        return not (states.stacks * self._steps(states.players) % self._total).any()

    def _steps(self, players: Integers) -> Integers:
        return np.where(players == 3, self._for_three, self._for_two)[:, None]

    def _numbers(self, steps: Integers, bots: Integers, players: Integers) -> Integers:
        """By each bot's own steps, so that passing the blinds is one stride wherever it is done."""
        held = np.take_along_axis(steps, bots.argsort(axis=1), axis=1)
        seating = 2 * bots[:, 0] + (bots[:, 1] > bots[:, 2])
        three = held[:, 0] * (self._for_three + 1) + held[:, 1]
        two = np.where(bots[:, 2] == 0, held[:, 1], held[:, 0])
        numbers = [len(SEATINGS) * three, self._first_heads_up + len(SEATINGS) * two]
        firsts = np.select([players == 3, players == 2], numbers, self.first_finish)
        return np.asarray(firsts + seating)
