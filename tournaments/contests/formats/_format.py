"""What every format provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from harness.bot.pushfold import PushFoldBot
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant, read_entrants
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import WinLoss
from tournaments.contests.results.standings import Standing
from tournaments.predicting.refusals import NoPrediction, predictable
from tournaments.stats import Sample
from tournaments.stats.tally import Tally

Outcomes: TypeAlias = NDArray[np.void]  # a structured array with one row for each game
Predictions: TypeAlias = dict[str, Any]  # anything that JSON holds; empty where there are none


class Winnings(NamedTuple):
    """What each bot has really won, luck and all, in whatever the format is played for."""

    unit: str
    amounts: list[float]
    remark: str = ""

    @classmethod
    def of_records(cls, standings: list[Standing]) -> "Winnings":
        records = [row.part(WinLoss) for row in standings]
        return cls("matches won less lost", [it.wins - it.losses for it in records])

    @classmethod
    def of_cash(cls, hundredths: Iterable[float]) -> "Winnings":
        """From sums of bb/100 over hands."""
        return cls("big blinds won", [float(total) / 100 for total in hundredths])


class Spread(NamedTuple):
    bands: list[tuple[int, int]]  # each a first and a last place
    shares: dict[str, list[float]]  # of each bot's entries, that finished in each band


class Format(ABC):
    """A game is the unit of seeding, storage and statistics, and depends on its number alone.

    `__init__` reads the format's options and refuses bad ones. It must not load the bots, nor
    may `standings` and `parts`, so that a stored run opens without them.
    """

    # The option that says how long the run is, which `resume` may raise.
    length_option: str = "games"
    # How much of that option one of `resume --games` is: in cash, the hands of a game.
    length_per_game: int = 1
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

    # Why push/fold bots have no prediction, where `may_predict` is false.
    out_of_reach: ClassVar[str] = "Only heads-up games are predicted in this format."

    table_size = 2  # the most that are dealt into a hand
    planned_hands = 0  # where that is known, for the progress line
    seatings_needed = 0  # games that show the luck of the seating, where it lasts a game
    paid_places = 0  # of a tournament, whose stages a report then tells apart

    games: int
    stack: int
    stakes: Stakes  # of the first hand

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        self.entrants = entrants
        self.bot_of = np.repeat(np.arange(len(entrants)), [each.entries for each in entrants])

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        """The entrants, which a format may draw from other options too. They become `bots`."""
        return options.read(declared.BOTS, lambda bots: read_entrants(bots, options.folder))

    def check_length(self) -> None:  # noqa: B027 (most formats take any length)
        """Called once the games have been shortened for `concurrency`."""

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    @abstractmethod
    def title(self) -> str:
        """The game in a line."""

    @property
    @abstractmethod
    def hands_per_game(self) -> int:
        """A rough figure, from which batches are sized."""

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

    def is_wary(self, games: Sample, watched: bool) -> bool:
        """Whether an interval must be a confidence sequence. That is also the wider one that a few
        games need, as they may all have drawn much the same seats."""
        return watched or games.count < self.seatings_needed

    def may_predict(self) -> bool:
        """Whether `predict` is worth a process. This must be quick."""
        return False

    def predict(self) -> Predictions:
        return {}

    def why_unpredicted(self) -> str:
        """Where `may_predict` is false. Only push/fold bots are owed a reason."""
        bots = [entrant.bot for entrant in self.entrants]
        if not all(isinstance(bot, PushFoldBot) for bot in bots):
            return ""
        try:
            for bot in bots:
                predictable(bot)
        except NoPrediction as why:
            return str(why)
        return self.out_of_reach

    def despite_faults(self, predictions: Predictions, faulty: set[int]) -> Predictions:
        """What is left of the predictions once these entrants have faults."""
        return {}

    def merit(self, standing: Standing) -> tuple[float, ...]:
        """What the standings are ordered by, the highest first."""
        return (standing.value,)

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        """The result's parts, which are more keys for its JSON object."""
        return []

    def withhold_claims(self, parts: list[Any], standings: list[Standing], hands: int) -> list[Any]:
        """The parts, less any claim that rests on a bot which faults have kept from playing."""
        return parts

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        """Sentences to show under the standings. These say why a prediction is missing."""
        return [predictions["why_not"]] if "why_not" in predictions else []

    def advice(self, hands_a_second: float) -> list[str]:
        """Notes for a finished run that went at this pace."""
        return []

    def winnings(self, totals: Tally, standings: list[Standing]) -> Winnings | None:
        """For the report's plot of winnings over time, which is left out without them."""
        return None

    def spread(self, standings: list[Standing], games: int) -> Spread | None:
        """For the report's plot of finishes, likewise."""
        return None

    def is_settled(self, totals: Tally) -> bool:
        """Whether to stop before `games`. It is asked after each batch, in batch order."""
        return False

    def need_entries(self, low: int, high: int) -> None:
        if not low <= len(self.bot_of) <= high:
            wanted = f"{low}" if low == high else f"{low} to {high:,}"
            raise InputError(f"bots: {self.name} takes {wanted} entries, not {len(self.bot_of):,}.")
