"""Whether one bot beats another, decided as soon as the results allow."""

import math
from dataclasses import dataclass
from enum import StrEnum

from tournaments.stats.intervals import Bounds, interval, refuse
from tournaments.stats.sample import Sample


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
            refuse(f"The margin must be 0 or more, not {self.margin}.")
        for name, rate in (("alpha", self.alpha), ("beta", self.beta)):
            if not 1e-12 <= rate < 0.5:
                refuse(f"{name} is an error rate from 1e-12 to under 0.5, not {rate}.")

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
