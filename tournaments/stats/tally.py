"""A tally: the additive summary of some games, from which standings are made.

Many samples at once are kept in it as arrays of sums, which stay small and quick.
"""

import dataclasses
import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from tournaments.stats.intervals import Bounds, interval
from tournaments.stats.sample import Sample

# Each value is a Sample, or an array of counts or sums. Batches' tallies add up in batch order.
Tally: TypeAlias = dict[str, Any]

_ROUNDING = 1e-12  # a spread this far below the sum of squares is what subtraction left over
_LEAST_UNITS = 10  # for a pairing's own variance to be worth using
_numbers = operator.attrgetter(*(field.name for field in dataclasses.fields(Sample)))


def added(totals: Tally, more: Tally) -> Tally:
    return totals | {key: totals[key] + it if key in totals else it for key, it in more.items()}


def to_json(tally: Tally) -> dict[str, Any]:
    return {
        key: {"sample": _numbers(it)} if isinstance(it, Sample) else np.asarray(it).tolist()
        for key, it in tally.items()
    }


def from_json(stored: dict[str, Any]) -> Tally:
    return {
        key: Sample(*it["sample"]) if isinstance(it, dict) else np.array(it)
        for key, it in stored.items()
    }


def summed(name: str, count: int, which: Any, totals: Any, weights: Any) -> Tally:
    """Units for `count` samples. The arrays broadcast: each unit's sample, total and weight.

    There is an array of sums for each weight, and a run has two: a full game's and the last one's.
    """
    tally = {}
    which, totals, each = np.broadcast_arrays(which, totals, weights)
    for weight in np.unique(weights).tolist():
        own = each == weight
        places, values = which[own], totals[own]
        powers = (np.ones(len(values)), values, values * values, values * values * values)
        tally[f"{name} at {weight}"] = np.array([np.bincount(places, it, count) for it in powers])
    return tally


def samples(totals: Tally, name: str, places: Sequence[int]) -> list[Sample]:
    """The samples at these places, from tallies of `summed` added up."""
    found = [Sample()] * len(places)
    for key, sums in sorted(totals.items()):
        if key.startswith(f"{name} at "):
            weight = float(key.rpartition(" ")[2])
            rows = zip(found, sums.T[list(places)].tolist(), strict=True)
            found = [sample + _of_sums(weight, *row) for sample, row in rows]
    return found


def mirrored(sample: Sample, even: float) -> Sample:
    """The other side's results in a heads-up game, where level play scores `even`."""
    count, total, weight, ww, wr, rr, www, wwr, wrr, rrr = _numbers(sample)
    return Sample(count, 2 * even * weight - total, weight, ww, -wr, rr, www, -wwr, wrr, -rrr)


def averaged(parts: Sequence[Sample], shares: Sequence[float], pooled: bool = False) -> Sample:
    """A bot's mean over its independent pairings, as a sample whose unit is a round of them all.

    Who the opponents are is not luck, so only the spread within each pairing counts. Until that
    can be estimated, or if `pooled`, the unit is a game, which errs on the wide side.
    """
    rounds = min(part.count for part in parts)
    if pooled or len(parts) == 1 or rounds < _LEAST_UNITS:
        return sum(parts, Sample())
    portions = np.array(shares) / sum(shares)
    mean = float((portions * [part.mean for part in parts]).sum())
    variance = float(((portions * [part.standard_error for part in parts]) ** 2).sum())
    each = sum(part.weight for part in parts) / rounds
    squares = variance * rounds * (rounds - 1) * each**2
    return _alike(rounds, each, mean * each * rounds, squares, sum(part.rrr for part in parts))


def pooling_is_narrower(
    parts: Sequence[Sample], shares: Sequence[float], bounds: Bounds, watched: bool
) -> bool:
    """Rounds are far fewer than games, so at first an interval from rounds is the wider one.

    Pooled games have the right mean only while the pairings keep in step.
    """
    rounds = [part.count / share for part, share in zip(parts, shares, strict=True)]
    if not (max(rounds) <= min(rounds) * (1 + 1 / _LEAST_UNITS) and min(rounds)):
        return False
    by_game, by_round = (
        interval(averaged(parts, shares, pooled), bounds, watched=watched)
        for pooled in (True, False)
    )
    return by_game[1] - by_game[0] < by_round[1] - by_round[0]


def _of_sums(each: float, count: float, total: float, squares: float, cubes: float) -> Sample:
    if not count:
        return Sample()
    mean = total / count
    rr, rrr = squares - mean * total, cubes - mean * (3 * squares - 2 * mean * total)
    return _alike(int(count), each, total, *((rr, rrr) if rr > _ROUNDING * squares else (0.0, 0.0)))


def _alike(count: int, each: float, total: float, rr: float, rrr: float) -> Sample:
    """Units that all have the weight `each`."""
    weight = count * each
    return Sample(
        count, total, weight, each * weight, 0.0, rr, each**2 * weight, 0.0, each * rr, rrr
    )
