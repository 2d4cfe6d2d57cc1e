"""A summary of independent units that takes the same room however many there are."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, slots=True)
class Sample:
    """Units (games, or sets of duplicates), each with a total and a weight. `a + b` merges two.

    The estimate is sum(totals) / sum(weights). A unit's residual is total - mean * weight, and
    the fields after `weight` are sums of products of weights (w) and residuals (r). They are kept
    about the mean, so a large mean costs no precision.
    """

    count: int = 0
    total: float = 0.0
    weight: float = 0.0
    ww: float = 0.0
    wr: float = 0.0
    rr: float = 0.0
    www: float = 0.0
    wwr: float = 0.0
    wrr: float = 0.0
    rrr: float = 0.0

    @classmethod
    def of(cls, totals: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """One unit for each element. `weights` is an array, one number for all, or None for 1."""
        t = np.asarray(totals, dtype=np.float64)
        w = np.asarray(1.0 if weights is None else weights, dtype=np.float64)
        if t.ndim != 1 or w.shape not in ((), t.shape):
            raise ValueError(f"totals {t.shape} and weights {w.shape} must be flat and alike")
        if not t.size:
            return cls()
        total, lightest = float(t.sum()), float(w.min())
        equal = lightest == w.max()
        weight = lightest * t.size if equal else float(w.sum())
        if not (math.isfinite(total) and math.isfinite(weight) and lightest >= 0):
            raise ValueError("totals and weights must be finite, and weights not negative")
        mean = total / weight if weight else 0.0
        # Plain sums, not dot products: BLAS would start threads and round by their number.
        r = t - mean * (lightest if equal else w)
        rr = r * r
        squares, cubes = float(rr.sum()), float((rr * r).sum())
        if equal:
            each = lightest
            ww, wr = each * weight, each * float(r.sum())
            www, wwr, wrr = each * ww, each * wr, each * squares
        else:
            w2 = w * w
            ww, wr, www, wwr, wrr = (float(p.sum()) for p in (w2, w * r, w2 * w, w2 * r, w * rr))
        return cls(t.size, total, weight, ww, wr, squares, www, wwr, wrr, cubes)

    @classmethod
    def of_record(cls, wins: int, losses: int, draws: int = 0) -> "Sample":
        """Games that score 1, 0 and one half."""
        sample = Sample()
        for score, games in ((1.0, wins), (0.0, losses), (0.5, draws)):
            n = float(games)
            sample += cls(int(games), score * n, n, ww=n, www=n)
        return sample

    def __add__(self, other: "Sample") -> "Sample":
        if not (self.count and other.count):
            return self if self.count else other
        total, weight = self.total + other.total, self.weight + other.weight
        mean = total / weight if weight else 0.0
        sums = (a + b for a, b in zip(self._about(mean), other._about(mean), strict=True))
        return Sample(self.count + other.count, total, weight, *sums)

    @property
    def mean(self) -> float:
        """The estimate, or 0 for an empty sample."""
        return self.total / self.weight if self.weight else 0.0

    @property
    def variance(self) -> float:
        """The variance of the value of one unit of average weight; infinite under two units."""
        if self.count < 2 or not self.weight:
            return math.inf
        return max(self.rr, 0.0) / (self.count - 1) * (self.count / self.weight) ** 2

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.variance / max(self.count, 1))

    def _about(self, mean: float) -> tuple[float, ...]:
        """The sums with residuals taken from another mean: each r becomes r + shift * w."""
        shift = self.mean - mean
        return (
            self.ww,
            self.wr + shift * self.ww,
            self.rr + shift * (2 * self.wr + shift * self.ww),
            self.www,
            self.wwr + shift * self.www,
            self.wrr + shift * (2 * self.wwr + shift * self.www),
            self.rrr + shift * (3 * self.wrr + shift * (3 * self.wwr + shift * self.www)),
        )


def samples_of(totals: ArrayLike, weights: ArrayLike, starts: ArrayLike) -> list[Sample]:
    """`Sample.of` for many short stretches at once, unchecked. Each runs up to the next start."""
    t, w = np.asarray(totals, np.float64), np.asarray(weights, np.float64)
    at = np.asarray(starts)
    counts = np.diff(at, append=len(t))
    total, weight = np.add.reduceat(t, at), np.add.reduceat(w, at)
    mean = np.divide(total, weight, out=np.zeros(len(at)), where=weight > 0)
    r = t - mean.repeat(counts) * w
    products = w * w, w * r, r * r, w * w * w, w * w * r, w * r * r, r * r * r
    columns = counts, total, weight, *(np.add.reduceat(it, at) for it in products)
    return [Sample(*row) for row in zip(*(it.tolist() for it in columns), strict=True)]
