"""What freezeouts, cash and tournaments have in common, whichever format plays them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from evaluator.arrays import Floats, Integers
from evaluator.rules.stakes import Stakes
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.results.parts import Firsts, Raw, WinLoss
from tournaments.contests.results.standings import Standing
from tournaments.stats import Sample

_MEASURES = "scores", "raw", "plain", "busts"


class Scores(NamedTuple):
    """Of some games. Divided by its game's weight, a total is in the contest's metric."""

    hands: Integers  # [game], dealt at all of its tables
    weights: Integers  # [game]: the hands, or the freezeouts, that each group played
    raw: Floats  # [game, group, seat]: what was won, with nothing for a draw or for bad luck
    scores: Floats  # the same, with half for a draw and the luck taken out of cash
    plain: Floats  # `raw`, had every rotation of a cash game gone as its first did
    busts: Any = None  # the rotations that ended with no chips, where the stacks carry


class Contest(ABC):
    """What a group of entries plays, once in each of its `rounds`. It reads its own options.

    The format says who meets whom, as `groups[game, group, seat]` of entries. The groups of one
    game get the same cards, seats and seeds, and fresh instances. Each kind's `play` gives all
    that it knows of those games, and `score` puts that in the terms that the kinds share.
    """

    metric: str
    even = 0.0  # the score of level play
    bounds: tuple[float, float]  # of one hand, freezeout or tournament
    measures: tuple[str, ...] = ("scores", "raw")  # those of `Scores` that are worth storing
    rounds: int
    length_option = "games"
    length_per_game = 1
    planned_hands = 0  # of one group in all the rounds, where that is known
    typical_hands: int  # of one group in one round, counted in heads-up hands
    stack: int
    stakes: Stakes
    table_size = 2
    tables = 1  # that one group is spread over
    paid_places = 0
    seatings_needed = rivals = 0
    carries = False

    @abstractmethod
    def score(self, lineup: Lineup, first: int, rounds: Integers, groups: Integers) -> Scores:
        """Play the games numbered from `first`, which are in these rounds."""

    @abstractmethod
    def unadjusted(
        self, scores: Sample, raw: Sample, plain: Sample, watched: bool
    ) -> WinLoss | Raw | Firsts:
        """What stands beside a score to say what was really won."""

    def standing(
        self,
        entrant: Entrant,
        found: Mapping[str, Sample],
        predicted: float | None,
        watched: bool,
        error: float = 0.0,
    ) -> Standing:
        """From a sample of each of the `measures`."""
        scores, raw, plain, busts = (found.get(key, Sample()) for key in _MEASURES)
        beside = self.unadjusted(scores, raw, plain, watched)
        measure = self.metric, scores, self.bounds, predicted, watched, beside
        return self.with_busts(Standing.measured(entrant, *measure, error=error), busts)

    def with_busts(self, row: Standing, busts: Sample) -> Standing:
        """The row, with what carried stacks add to it."""
        return row
