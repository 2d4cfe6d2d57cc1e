"""Intervals for a sample's mean. docs/statistics.md gives the method, and defines the *surprise*.

`bounds` are hard limits on total / weight: (0, 1) for a win rate, and what one hand can lose and
win for cash. Weights must count hands or entries, as a surprise is sized by one of those.
"""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn

from tournaments.stats.quantiles import beta_quantile, normal_radius, student_radius
from tournaments.stats.sample import Sample

Bounds = tuple[float, float]

DISAGREEMENT_LEVEL = 0.999

# Where the bounds do not explain a long tail, expect a result this many times its typical jump.
_TAIL_GROWTH = 5.0
_SMALL_UNIT = 10  # hands or entries: a duplicate match, or one bot's share of a table


def _refuse(message: str) -> NoReturn:
    # Imported late: the evaluator package loads numba, which the statistics do without.
    from evaluator.errors import InputError

    raise InputError(message)


def error_rate(level: float) -> float:
    """The chance of a miss at a confidence level."""
    if not 0 < level < 1:
        _refuse(f"A confidence level must be between 0 and 1, not {level}.")
    return 1 - level


def interval(
    sample: Sample, bounds: Bounds, *, level: float = 0.95, watched: bool = False
) -> tuple[float, float]:
    """An interval that holds the true mean with chance `level`: at all moments, if `watched`.

    It lies within `bounds`, and is `bounds` itself, infinite or not, while too little is known:
    with no units, with too few to estimate a variance, or with no variance and an infinite bound.
    """
    low, high = bounds
    alpha = error_rate(level)
    if not low <= high:
        raise ValueError(f"bounds must be (low, high), not {bounds}")
    if not sample.weight:
        return low, high
    # A luck-adjusted mean can stray past what the cards allow. The truth cannot.
    mean = min(max(sample.mean, low), high)
    below = _radius(sample, mean - low, high - low, -sample.rrr, alpha, watched)
    above = _radius(sample, high - mean, high - low, sample.rrr, alpha, watched)
    return max(low, mean - below), min(high, mean + above)


def errors_away(sample: Sample, predicted: float | None, bounds: Bounds) -> float | None:
    """How many standard errors the mean lies above `predicted`, or None if that is unknown."""
    if predicted is None or not sample.weight:
        return None
    low, high = bounds
    mean, each = sample.mean, sample.weight / sample.count
    gap = abs(mean - predicted)
    room = high - mean if predicted > mean else mean - low
    if _within_one_swing(room * each, high - low) and gap < room:
        # Turn just enough units into results at the bound to move the mean onto the prediction.
        # For games won or lost this gives the score statistic, with variance p (1 - p).
        share = gap / room
        variance = (1 - share) * (sample.rr / sample.count / each**2 + share * room**2)
    else:
        unseen = gap * (high - low) / each if math.isfinite(high - low) else 0.0
        variance = max(sample.variance, unseen)
    if math.isinf(variance):
        return None
    if variance <= 0:
        return None if gap else 0.0
    return (mean - predicted) / math.sqrt(variance / sample.count)


def disagrees(sample: Sample, predicted: float | None, bounds: Bounds) -> bool:
    """Whether `predicted` lies outside the 99.9% confidence sequence."""
    if predicted is None:
        return False
    low, high = interval(sample, bounds, level=DISAGREEMENT_LEVEL, watched=True)
    # A solver's rounding may put a certainty a hair past its bound.
    return not low <= min(max(predicted, bounds[0]), bounds[1]) <= high


def _radius(
    sample: Sample, room: float, swing: float, cubes: float, alpha: float, watched: bool
) -> float:
    """How far the truth may lie from the mean, towards a bound that is `room` away.

    `swing` is the most that one hand or entry can change a total, and `cubes` the sum of cubed
    residuals, counted positive in this direction.
    """
    each = sample.weight / sample.count
    units = sample.weight**2 / sample.ww  # fewer than the count where weights are uneven
    z = normal_radius(units, alpha, watched)
    if _within_one_swing(room * each, swing):
        return _surprise_radius(sample, room * each, cubes, z) / each

    # A whole unit at the bound (a thousand stacks lost in a row) is too much to allow for. But for
    # small units it caps the radius, which would otherwise jump as the mean moved past one swing.
    capped = watched and each <= _SMALL_UNIT and math.isfinite(swing)
    most = _surprise_radius(sample, room * each, cubes, z) / each if capped else math.inf
    t = student_radius(units, alpha, watched)
    if math.isinf(t) or (math.isinf(swing) and sample.standard_error <= 1e-14 * abs(sample.mean)):
        return most
    known = swing if math.isfinite(swing) else 0.0
    jump = cubes / sample.rr if sample.rr > 0 else 0.0
    surprise = min(known + _TAIL_GROWTH * max(jump - known, 0.0), room * each)
    radius = max(t * sample.standard_error, _surprise_radius(sample, surprise, cubes, z) / each)
    return min(radius, most)


def _within_one_swing(distance: float, swing: float) -> bool:
    return math.isfinite(swing) and distance <= swing * (1 + 1e-9)


def _surprise_radius(sample: Sample, surprise: float, cubes: float, z: float) -> float:
    """The upper quantile of a Dirichlet-weighted mean of the residuals and one more, `surprise`.

    This is Learned-Miller and Thomas's bound. The residuals are gone, so two values with the same
    first three moments stand in for them. The weighted mean is then a beta variable.
    """
    n = sample.count + 1
    mean = surprise / n
    square = (sample.rr + surprise**2) / n
    variance = square - mean**2
    if variance <= 0:
        return mean
    lean = ((cubes + surprise**3) / n - 3 * mean * square + 2 * mean**3) / variance
    spread = math.sqrt(lean**2 + 4 * variance)  # between the two values
    upper = min(max(n * (1 - lean / spread) / 2, 1.0), n - 1.0)  # units at the upper one
    return max(mean + spread * (beta_quantile(upper, n - upper, z) - upper / n), 0.0)


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NO_DIFFERENCE = "no difference beyond the margin"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class SequentialTest:
    """A test on paired differences, new minus old, that may be asked after every batch.

    Stop at the first verdict other than UNDECIDED. Then the chance of a BETTER or WORSE that is
    untrue is at most `alpha`, and the chance of NO_DIFFERENCE when the true difference is `margin`
    or more, either way, is at most `beta`. With a margin and finite bounds it always ends.
    """

    margin: float
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not 0 <= self.margin < math.inf:
            _refuse(f"The margin must be 0 or more, not {self.margin}.")
        for name, rate in (("alpha", self.alpha), ("beta", self.beta)):
            if not 1e-12 <= rate < 0.5:
                _refuse(f"{name} is an error rate from 1e-12 to under 0.5, not {rate}.")

    def interval(self, differences: Sample, bounds: Bounds) -> tuple[float, float]:
        """The confidence sequence behind BETTER and WORSE, to show beside the verdict."""
        return interval(differences, bounds, level=1 - self.alpha, watched=True)

    def verdict(self, differences: Sample, bounds: Bounds) -> Verdict:
        """The verdict so far. A difference that is sure, but surely within the margin, is none."""
        # A difference beyond the margin can be missed through only one end of the sequence.
        low, high = interval(differences, bounds, level=1 - 2 * self.beta, watched=True)
        if -self.margin < low and high < self.margin:
            return Verdict.NO_DIFFERENCE
        low, high = self.interval(differences, bounds)
        if low > 0:
            return Verdict.BETTER
        return Verdict.WORSE if high < 0 else Verdict.UNDECIDED
