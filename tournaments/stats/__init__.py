"""Statistics from small additive summaries: numbers in, numbers out. See docs/statistics.md."""

from tournaments.stats.intervals import SequentialTest, Verdict, disagrees, errors_away, interval
from tournaments.stats.ratings import Ratings, bradley_terry, cycles
from tournaments.stats.sample import Sample

__all__ = [
    "Ratings",
    "Sample",
    "SequentialTest",
    "Verdict",
    "bradley_terry",
    "cycles",
    "disagrees",
    "errors_away",
    "interval",
]
