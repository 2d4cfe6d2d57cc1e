"""Formats: who plays whom, and what that comes to. The module `match` holds the class `Match`."""

import importlib
import pkgutil
from abc import ABC, abstractmethod
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evaluator.errors import InputError
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant, read_entrants
from tournaments.contests.games.contest import Contest, GameTerms
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import Standing
from tournaments.stats import Sample
from tournaments.stats.tally import Tally

Outcomes: TypeAlias = NDArray[np.void]  # a structured array with one row for each game
Predictions: TypeAlias = dict[str, Any]  # from predicting/formats.py; empty where there are none

NAMES = sorted(it.name for it in pkgutil.iter_modules(__path__) if not it.ispkg)


def from_columns(columns: dict[str, NDArray[Any]]) -> Outcomes:
    """Each field has the type of its column."""
    fields = [(name, it.dtype, it.shape[1:]) for name, it in columns.items()]
    outcomes = np.empty(len(next(iter(columns.values()))), fields)
    for name, column in columns.items():
        outcomes[name] = column
    return outcomes


class Format(GameTerms, ABC):
    """A game is the unit of seeding, storage and statistics, and depends on its number alone.

    Neither `read`, `standings` nor `parts` may load the bots, so that a stored run opens without
    them. Its title, notes and predictions are found by its name, in running/ and predicting/.
    """

    # Where pairings take turns, how many games it takes for each to have had one.
    games_in_a_round: int = 1
    # A run that is shorter gives no answer, and `check_length` refuses it.
    fewest_games: ClassVar[int] = 1
    # The fields of an outcome whose values are the numbers of entries (-1 for none), or of bots.
    # Exported outcomes have names there.
    entry_fields: ClassVar[tuple[str, ...]] = ()
    bot_fields: ClassVar[tuple[str, ...]] = ()
    # Whether `is_settled` can end a run, whose intervals must then hold at every moment.
    stops_early: ClassVar[bool] = False

    games: int
    hands_per_game: int  # a rough figure, from which batches are sized

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        self.entrants, self.names = entrants, [entrant.name for entrant in entrants]
        self.bot_of = np.repeat(np.arange(len(entrants)), [each.entries for each in entrants])
        self.read(options)

    @abstractmethod
    def read(self, options: Options) -> None:
        """Take the format's own options, and refuse bad ones."""

    def take_terms_of(self, contest: Contest, groups: int = 1) -> None:
        """For a format in each of whose games so many groups play this contest."""
        self.stack, self.stakes, self.table_size = contest.stack, contest.stakes, contest.table_size
        self.length_option, self.length_per_game = contest.length_option, contest.length_per_game
        self.paid_places, self.seatings_needed = contest.paid_places, contest.seatings_needed
        self.games = contest.rounds * self.games_in_a_round
        self.hands_per_game = contest.typical_hands * groups
        self.planned_hands = contest.planned_hands * groups * self.games_in_a_round

    @classmethod
    def variant(cls, options: Options) -> type["Format"]:
        """The class that plays the format with these options."""
        return cls

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        """The entrants, which a format may draw from other options too. They become `bots`."""
        return options.read(declared.BOTS, lambda bots: read_entrants(bots, options.folder))

    def check_length(self) -> None:
        """Called once the games have been shortened for `concurrency`."""

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    def entry_names(self) -> list[str]:
        """The name of each entry's bot."""
        return [self.names[bot] for bot in self.bot_of]

    @property
    def first_short_game(self) -> int:
        """The first game that may be played otherwise in a longer run."""
        return self.games - 1

    @abstractmethod
    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        """Play the games numbered from `first`, in order. With a count of 0 it only compiles."""

    @abstractmethod
    def tally(self, outcomes: Outcomes) -> Tally: ...

    @abstractmethod
    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        """A row for each entrant, in the order given. `totals` is empty before the first batch."""

    def needs_sequence(self, games: Sample, watched: bool) -> bool:
        """Whether an interval must be a confidence sequence, which is wider. A few games need
        one too, as they may all have drawn much the same seats."""
        return watched or games.count < self.seatings_needed

    def merit(self, standing: Standing) -> tuple[float, ...]:
        """What the standings are ordered by, the highest first."""
        return (standing.value,)

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        """The result's parts, which are more keys for its JSON object."""
        return []

    def withhold_claims(self, parts: list[Any], standings: list[Standing], hands: int) -> list[Any]:
        """The parts, less any claim that rests on a bot which faults have kept from playing."""
        return parts

    def is_settled(self, totals: Tally) -> bool:
        """Whether to stop before `games`. It is asked after each batch, in batch order."""
        return False

    def need_entries(self, low: int, high: int) -> None:
        if not low <= len(self.bot_of) <= high:
            wanted = f"{low}" if low == high else f"{low} to {high:,}"
            raise InputError(f"bots: {self.name} takes {wanted} entries, not {len(self.bot_of):,}.")


def format_named(name: str) -> type[Format]:
    module = importlib.import_module(f".{name}", __name__)
    format_class: type[Format] = getattr(module, name.title())
    return format_class
