"""Critical values in closed form, because importing SciPy would outlast a small run."""

import math
from functools import lru_cache
from statistics import NormalDist

# The mixture's prior precision, in units. Confidence sequences are tightest at about eight times
# this many units, and lose little for several powers of ten beyond.
MIXTURE_UNITS = 10.0

_ROUNDING = 1e-5  # of a count of units that was recovered from their moments


@lru_cache(maxsize=64)
def _normal(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2)


def normal_radius(units: float, alpha: float, watched: bool) -> float:
    """Standard errors that a normal mean strays with chance `alpha`: now, or ever if `watched`."""
    if not watched:
        return _normal(alpha)
    share = units / MIXTURE_UNITS  # for Robbins's normal mixture boundary
    return math.sqrt((1 + 1 / share) * (math.log1p(share) - 2 * math.log(alpha)))


def student_radius(units: float, alpha: float, watched: bool) -> float:
    """As `normal_radius`, where the variance is estimated. Infinite with too few units."""
    freedom = units - 1
    if freedom < 1 - 1e-9:
        return math.inf
    if watched:
        return _student_mixture(units, alpha)
    if math.isclose(freedom, 1):
        return 1 / math.tan(math.pi * alpha / 2)
    if math.isclose(freedom, 2):
        return (1 - alpha) * math.sqrt(2 / (alpha * (2 - alpha)))
    # Wallace's approximation (1959), inverted. At 95% it is at most 1.2% too wide.
    z = _normal(alpha) * (8 * freedom + 3) / (8 * freedom + 1)
    return math.sqrt(freedom * math.expm1(z * z / freedom))


def beta_quantile(a: float, b: float, z: float) -> float:
    """The point of Beta(a, b) with as much above it as a standard normal has above `z` > 0.

    Where `a` or `b` is 1, as with no wins or no losses, it is exact. Otherwise it is
    Paulson's approximation (1942): the cube roots of the two gamma variables whose ratio is the
    odds are close to normal. Where it has no solution, far out in a short tail, the answer is 1.
    """
    above = math.erfc(z / math.sqrt(2)) / 2
    if math.isclose(a, 1, rel_tol=_ROUNDING):
        return -math.expm1(math.log(above) / b)
    if math.isclose(b, 1, rel_tol=_ROUNDING):
        return math.exp(math.log1p(-above) / a)
    variance_a, variance_b = 1 / (9 * a), 1 / (9 * b)
    mean_a, mean_b = 1 - variance_a, 1 - variance_b
    leading = mean_b**2 - z * z * variance_b
    if leading <= 0:
        return 1.0
    root = z * math.sqrt(variance_a * leading + variance_b * mean_a**2)
    odds = a / b * ((mean_a * mean_b + root) / leading) ** 3
    return odds / (1 + odds)


def _student_mixture(n: float, alpha: float) -> float:
    """The t statistic at which the scale-invariant mixture martingale reaches 1 / alpha.

    With c = MIXTURE_UNITS, and S and V the sums of the values and their squares about the true
    mean, the martingale is sqrt(c / (n + c)) * (1 - S^2 / ((n + c) V)) ^ (-n / 2) (Wang and Ramdas,
    "Anytime-valid t-tests and confidence sequences for Gaussian means with unknown variance").
    """
    growth = math.log1p(n / MIXTURE_UNITS) - 2 * math.log(alpha)
    explained = -math.expm1(-growth / n) * (1 + MIXTURE_UNITS / n)  # S^2 / (n V)
    return math.sqrt((n - 1) * explained / (1 - explained)) if explained < 1 else math.inf
