"""What formats add to a standing or a result, as typed objects for the views.

A part's fields are also its keys in `details` and in the JSON. A field with a default is left out
there while it is None, and the keys of one called `beside` stand beside the others.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeVar

from tournaments.stats import Sample, interval
from tournaments.stats.intervals import Bounds

Part = TypeVar("Part")


class HasParts:
    details: dict[str, Any]
    parts: tuple[Any, ...]

    def add(self, *parts: Any) -> None:
        """A plain dict adds keys that no view reads."""
        self.parts += parts
        self.details = self.details | {k: it for part in parts for k, it in plain(part).items()}

    def find(self, kind: type[Part]) -> Part | None:
        return next((part for part in self.parts if isinstance(part, kind)), None)

    def part(self, kind: type[Part]) -> Part:
        return next(part for part in self.parts if isinstance(part, kind))


def plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(plain, value))
    if not hasattr(value, "_fields"):
        return value
    keys, optional = dict[str, Any](), value._field_defaults
    for key, it in zip(value._fields, value, strict=True):
        if it is not None or key not in optional:
            keys.update(plain(it) if key == "beside" else {key: plain(it)})
    return keys


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, sample: Sample, bounds: Bounds, watched: bool, level: float = 0.95) -> Self:
        return cls(sample.mean, *interval(sample, bounds, level=level, watched=watched))


# Parts of a standing.


class WinLoss(NamedTuple):
    wins: int
    losses: int
    draws: int


class Raw(NamedTuple):
    """The rate with the luck left in, and how many times as many hands taking it out is worth."""

    raw: float
    raw_low: float
    raw_high: float
    saving: float | None


class Carried(NamedTuple):
    chips_per_game: Estimate
    bust_rate: float


class Firsts(NamedTuple):
    wins: float  # of tournaments. Those who tie for first share one


class Titles(NamedTuple):
    titles: int
    finals: int
    matches_won: int
    matches_lost: int


class Role(NamedTuple):
    role: str  # new, old, candidate or field


class Style(NamedTuple):
    vpip: float | None
    pfr: float | None
    aggression: float | None
    showdown_rate: float | None


class Elo(NamedTuple):
    elo: float
    elo_low: float | None
    elo_high: float | None
    elo_ranks: list[int]  # the first and last place, by rating, of the bots that are like it


class Rung(NamedTuple):
    """A place on a ladder. The rating is Elo, or in cash bb/100 against the marks or else all."""

    version: int | None  # None for a mark
    rating: float
    rating_low: float | None
    rating_high: float | None


# Parts of a result. One that only a format's own board reads is in that format's module.


class HandsSoFar(NamedTuple):
    """Only the results that `watch` is given have this."""

    played: int  # with those of unfinished games
    planned: int  # 0 where that is not known


@dataclass
class Holdups:
    """How long each bot, by its place, has kept a run waiting since it started or resumed.

    Only the results that `watch` is given have this. A cluster's workers tell of none.
    """

    milliseconds: Counter[int] = field(default_factory=Counter)  # of workers' time, as sampled
    overruns: Counter[int] = field(default_factory=Counter)  # of the time limit, that are no strike
    games_begun: int = 0  # one past the last that has been handed out

    def take_from(self, other: "Holdups") -> None:
        self.milliseconds.update(other.milliseconds)
        self.overruns.update(other.overruns)
        other.milliseconds.clear()
        other.overruns.clear()


class Pairing(NamedTuple):
    first: str
    second: str
    games: int
    value: float
    low: float
    high: float
    predicted: float | None
    disagrees: bool
    raw: float | None = None


class Pairings(NamedTuple):
    gauntlet: bool
    pairings: list[Pairing]
    groups: list[list[str]] | None = None  # of bots that their ratings cannot tell apart
    cycles: list[list[str]] | None = None
    seats: int | None = None  # of drawn tables, where a pairing is what one took from the other


class Difference(NamedTuple):
    value: float
    low: float
    high: float
    predicted: float | None
    beside: Raw | None = None


class Comparison(NamedTuple):
    new: str
    old: str
    verdict: str
    difference: Difference
    margin: float
    alpha: float
    beta: float
    exit_status: int
    withheld: str | None = None  # why there is no verdict, whatever the figures say
