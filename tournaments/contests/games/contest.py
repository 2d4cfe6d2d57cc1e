"""What freezeouts, cash and tournaments have in common, and which of them options ask for."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from evaluator.arrays import Floats, Integers
from evaluator.errors import InputError
from evaluator.rules.hand import MAX_SEATS
from evaluator.rules.stakes import Stakes
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Firsts, Raw, WinLoss
from tournaments.contests.results.standings import Standing
from tournaments.stats import Sample

_MEASURES = "scores", "raw", "plain", "busts"
_LUCK = declared.RAW, declared.ADJUST, declared.RUNOUTS
_CASH_ONLY = declared.HANDS, declared.GAME_HANDS, declared.CARRY, *_LUCK
_MATCH_ONLY = declared.STRUCTURE, declared.LEVEL_HANDS, declared.START_LEVEL, declared.MAX_HANDS
_TOURNAMENTS_ONLY = declared.SEATS, declared.PAYOUTS, declared.STACKS


class Scores(NamedTuple):
    """Of some games. Divided by its game's weight, a total is in the contest's metric."""

    hands: Integers  # [game], dealt at all of its tables
    weights: Integers  # [game]: the hands, or the freezeouts, that each group played
    raw: Floats  # [game, group, seat]: what was won, with nothing for a draw or for bad luck
    scores: Floats  # the same, with half for a draw and the luck taken out of cash
    plain: Floats  # `raw`, had every rotation of a cash game gone as its first did
    busts: Any = None  # the rotations that ended with no chips, where the stacks carry


class GameTerms:
    """Of a contest, and of the format that plays it."""

    stack: int
    stakes: Stakes  # of the first hand
    table_size = 2  # the most that are dealt into a hand
    length_option = "games"  # which says how long a run is, and which `resume` may raise
    length_per_game = 1  # how much of that one of `resume --games` is: in cash, a game's hands
    planned_hands = 0  # where that is known. A contest's are of one group, in all the rounds
    seatings_needed = 0  # games that show the luck of the seating, where it lasts a game
    paid_places = 0  # of a tournament, whose stages a report then tells apart


class Contest(GameTerms, ABC):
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
    typical_hands: int  # of one group in one round, counted in heads-up hands
    tables = 1  # that one group is spread over
    rivals = 0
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


def plays_cash(options: Options, option: Option) -> bool:
    """The option `cash`. Left out, it follows from any option that only one of the games has."""
    for_cash, for_matches = ([*filter(options.has, names)] for names in (_CASH_ONLY, _MATCH_ONLY))
    cash = options.flag(option.but(default=bool(for_cash) or (option.default and not for_matches)))
    if wrong := (for_matches if cash else for_cash):
        games = ("freezeouts", "cash")[:: 1 if cash else -1]
        raise InputError(
            f"{wrong[0].name} is an option of {games[0]}, and this run plays {games[1]}."
        )
    return cash


def drawn_seats(options: Options) -> int:
    """The option `seats` where `cash` is given too, and otherwise 0."""
    drawn = all(map(options.has, (declared.SEATS, declared.CASH))) and options.flag(declared.CASH)
    return drawn and options.count(declared.SEATS, low=2, high=MAX_SEATS)


def plays_tournaments(options: Options) -> bool:
    """The option `mtt`. Left out, it follows from any option that only tournaments have."""
    own = [*filter(options.has, _TOURNAMENTS_ONLY[bool(drawn_seats(options)) :])]
    if not (own or options.has(declared.MTT)):
        return False
    if not options.flag(declared.MTT.but(default=True)):
        for option in own:
            raise InputError(f"{option.name} is an option of tournaments, and mtt is false.")
        return False
    others = *_CASH_ONLY, declared.CASH, declared.HEADS_UP, declared.DUPLICATE
    for option in filter(options.has, others):
        hint = " For drawn tables, give cash too." * (own == [declared.SEATS])
        raise InputError(
            f"{option.name} does not go with mtt, and this run plays tournaments.{hint}"
        )
    return True
