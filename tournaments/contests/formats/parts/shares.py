"""Each entry's measured share of the pool beside ICM, in tournaments from given stacks."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.solvers.icm import MOST_EXACT, TRIALS, solve_icm
from tournaments.contests.options.payouts import Finishes
from tournaments.contests.results.parts import Estimate
from tournaments.stats import interval
from tournaments.stats.moments import samples, summed
from tournaments.stats.tally import Tally

_MOST_DRAWS = 20_000_000  # for sampled ICM, over all the entries


class EntryShare(NamedTuple):
    stack: int
    share: Estimate
    icm: float


class Shares(NamedTuple):
    """A bot's. ICM is a model, in which all play equally well, and predicts nothing."""

    share: Estimate  # per entry
    icm: float
    by_entry: list[EntryShare]


class PoolShares:
    def __init__(self, stacks: Sequence[int], payouts: Sequence[float]) -> None:
        self._stacks, self._payouts = stacks, payouts

    @functools.cached_property
    def _icm(self) -> Floats:
        size = len(self._stacks)
        trials = None if size <= MOST_EXACT else min(TRIALS, _MOST_DRAWS // size)
        equities = solve_icm(self._stacks, self._payouts, trials=trials).equities
        kinds = np.unique(self._stacks, return_inverse=True)[1]  # equal stacks pool their samples
        return np.asarray(np.bincount(kinds, equities) / np.bincount(kinds))[kinds]

    def tally(self, finishes: Finishes) -> Tally:
        size = len(self._stacks)
        return summed("share", size, np.arange(size), finishes.score(self._payouts), 1)

    def of(self, entries: Integers, roi: Estimate, totals: Tally, watched: bool) -> Shares:
        """For the bot that has these entries and this return."""
        bounds, rows = (0.0, max(self._payouts)), []
        for entry, sample in zip(entries, samples(totals, "share", entries.tolist()), strict=True):
            share = Estimate(sample.mean, *interval(sample, bounds, watched=watched))
            rows.append(EntryShare(self._stacks[entry], share, float(self._icm[entry])))
        mean = Estimate(*((1 + it) / len(self._stacks) for it in roi))
        return Shares(mean, float(self._icm[entries].mean()), rows)
