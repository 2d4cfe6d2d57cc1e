"""The states of a sit-and-go of three between hands, and where a hand leads from each."""

from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.solvers.pushfold.three_handed.states import AFTER_A_BUST
from tournaments.predicting.three_handed.hands import HandEndings

MOST_CHIPS = 3 * 10**9  # so that two stacks make one 64-bit key

# Who takes each seat in the next hand, as in AFTER_A_BUST.
_ALL_STAY, _HEADS_UP = (1, 2, 0), (1, 0, 2)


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
