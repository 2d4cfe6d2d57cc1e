"""A tally: the additive summary of some games, from which standings are made."""

from dataclasses import astuple
from typing import Any, TypeAlias

import numpy as np

from tournaments.stats.sample import Sample

# Each value is a Sample, or an array of counts or sums. Batches' tallies add up in batch order.
Tally: TypeAlias = dict[str, Any]


def added(totals: Tally, more: Tally) -> Tally:
    return totals | {key: totals[key] + it if key in totals else it for key, it in more.items()}


def to_json(tally: Tally) -> dict[str, Any]:
    return {
        key: {"sample": astuple(it)} if isinstance(it, Sample) else np.asarray(it).tolist()
        for key, it in tally.items()
    }


def from_json(stored: dict[str, Any]) -> Tally:
    return {
        key: Sample(*it["sample"]) if isinstance(it, dict) else np.array(it)
        for key, it in stored.items()
    }
